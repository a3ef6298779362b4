import { on } from "./events.js";

const FIRST_CONTROL = '.dialog-body :is(a, select, textarea, input:not([type="hidden"], [type="radio"]:not(:checked)))';

export function openDialog(dialog) {
  const heading = dialog.querySelector("h2");
  if (heading) dialog.setAttribute("aria-label", heading.textContent);
  if (!dialog.open) dialog.showModal();
  // The browser would start at Close, and lose the focus when a refused form comes back.
  const wanted = ['[aria-invalid="true"]', "[autofocus]", FIRST_CONTROL];
  wanted.map((selector) => dialog.querySelector(selector)).find(Boolean)?.focus();
}

on("click", "[data-open]", (button, event) => {
  event.preventDefault();
  openDialog(document.getElementById(button.dataset.open));
});

/** As Escape does, so that a listener to `cancel` can keep the dialog open. */
function requestClose(dialog) {
  if (dialog.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}

on("click", "dialog [data-close]", (button, event) => {
  event.preventDefault();
  requestClose(button.closest("dialog"));
});

// A press on the backdrop is reported on the dialog itself, outside its box.
on("mousedown", "dialog", (dialog, event) => {
  const { target, clientX: x, clientY: y } = event;
  const box = dialog.getBoundingClientRect();
  const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
  // The second half of the double click that opened the dialog must not close it.
  if (target !== dialog || !outside || event.detail > 1) return;
  event.preventDefault();
  requestClose(dialog);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target instanceof HTMLDialogElement) openDialog(target);
});

document.addEventListener("close-dialog", () => {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
});
