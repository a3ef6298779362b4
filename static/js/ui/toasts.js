import { on } from "./events.js";

const LIFETIME_MS = 6000;

/** Show the toast in `<template id="toast-NAME">`, optionally with other words. */
export function toast(name, text) {
  const element = document.getElementById(`toast-${name}`).content.firstElementChild.cloneNode(true);
  if (text) element.querySelector("span").textContent = text;
  // Everything outside an open dialog is dimmed and inert, so the toast goes inside it.
  const dialog = document.querySelector("dialog[open]");
  const tray = dialog ? trayIn(dialog) : document.getElementById("toasts");
  tray.replaceChildren(element);
  expire();
}

function trayIn(dialog) {
  const tray = Object.assign(document.createElement("div"), { className: "toasts", role: "status" });
  return dialog.querySelector(".toasts") ?? dialog.appendChild(tray);
}

function expire() {
  for (const element of document.querySelectorAll(".toast[data-fleeting]")) {
    delete element.dataset.fleeting;
    setTimeout(() => element.remove(), LIFETIME_MS);
  }
}

on("click", ".toast [data-dismiss]", (button) => button.closest(".toast").remove());

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(xhr.status === 404 ? "gone" : "failed", explained && xhr.responseText);
});
document.addEventListener("htmx:sendError", () => toast("offline"));
document.addEventListener("htmx:afterSettle", expire);
expire();
