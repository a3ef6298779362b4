/** Tagging comments without leaving the page, by pointer or by keyboard. */
import { on } from "./ui/events.js";
import { toast } from "./ui/toasts.js";

// Changes are sent one after another, so that the last press of a key is the one that holds.
let sent = Promise.resolve();

function show(button, isOn) {
  if (button.ariaPressed === String(isOn)) return;
  button.ariaPressed = String(isOn);
  button.name = isOn ? "remove" : "add";
  const counter = document.getElementById(`tag-count-${button.value}`);
  counter.dataset.count = Number(counter.dataset.count) + (isOn ? 1 : -1);
  counter.textContent = Number(counter.dataset.count).toLocaleString(document.documentElement.lang);
}

async function save(button, body, isOn) {
  const options = { method: "POST", body, headers: { "HX-Request": "true" }, keepalive: true };
  const reply = await fetch(button.form.action, options).catch(() => null);
  if (reply?.status === 204) return;
  show(button, !isOn);
  const isExplained = reply?.headers.get("Content-Type")?.startsWith("text/plain");
  toast("failed", isExplained ? await reply.text() : button.closest("[data-failed]").dataset.failed);
}

on("click", ".tag-toggle", (button, event) => {
  event.preventDefault();
  const isOn = button.name === "add";
  const body = new FormData(button.form, button);
  show(button, isOn);
  sent = sent.then(() => save(button, body, isOn));
});

async function move(comment, step) {
  const next = step > 0 ? comment.nextElementSibling : comment.previousElementSibling;
  if (next) return next.focus();
  await sent;
  // Among untagged comments, those just tagged leave the list, and the next page would skip some.
  const shrank = document.querySelector("[name=untagged]:checked") && document.querySelector(".tag-toggle[aria-pressed=true]");
  if (shrank && step > 0) return location.reload();
  document.querySelector(`.pagination [rel=${step > 0 ? "next" : "prev"}]`)?.click();
}

on("keydown", "body", (_body, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const comment = event.target.closest(".comment");
  const key = event.key.toLowerCase();
  if (event.target.matches("input:not([type=checkbox]), select, textarea")) {
    if (key === "escape") comment?.focus();
    return;
  }
  if (!comment) {
    if (key !== "j") return;
    document.querySelector(".comment")?.focus();
  } else if (key === "j" || key === "k") move(comment, key === "j" ? 1 : -1);
  else if (key === "t") comment.querySelector(".new-tag").focus();
  else if (key === "/") document.getElementById("comment-search").select();
  else if (/^[1-9]$/.test(key)) comment.querySelector(`[data-key="${key}"]`)?.click();
  else return;
  event.preventDefault();
});

document.getElementById(location.hash.slice(1))?.focus();
