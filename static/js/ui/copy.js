import { on } from "./events.js";
import { toast } from "./toasts.js";

// Browsers offer the clipboard API only over HTTPS or on localhost, not on a classroom network.
function copyBySelection(text, button) {
  const field = Object.assign(document.createElement("textarea"), { value: text });
  button.after(field);
  field.select();
  document.execCommand("copy");
  field.remove();
  button.focus();
}

export async function copyText(text, button) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else copyBySelection(text, button);
  toast("copied");
}

on("click", "[data-copy], [data-copy-from]", (button) => {
  const source = document.getElementById(button.dataset.copyFrom);
  copyText(button.dataset.copy ?? source.value ?? source.innerText, button);
});
