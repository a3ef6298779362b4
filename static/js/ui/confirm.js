import { openDialog } from "./dialogs.js";
import { on } from "./events.js";

/** Ask `question`, naming the action after the button that `trigger` is or holds. */
export function ask(question, trigger) {
  const dialog = document.getElementById("confirm");
  const yes = dialog.querySelector("[value=yes]");
  const button = trigger.matches("form") ? trigger.querySelector("button") : trigger;
  dialog.querySelector("#confirm-question").textContent = question;
  yes.textContent = button?.ariaLabel || button?.textContent.trim() || yes.dataset.defaultLabel;
  yes.classList.toggle("danger", Boolean(button?.matches(".danger")));
  dialog.returnValue = "";
  openDialog(dialog);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

let confirmedForm = null;

async function confirmSubmit(form, event) {
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (!question || form === confirmedForm) return;
  event.preventDefault();
  event.stopPropagation();
  if (!(await ask(question, event.submitter ?? form))) return;
  confirmedForm = form;
  // htmx learns of the button from its click, not from the submit event.
  if (event.submitter) event.submitter.click();
  else form.requestSubmit();
  confirmedForm = null;
}

on("submit", "form", confirmSubmit, { capture: true });

document.addEventListener("htmx:confirm", async (event) => {
  const { question, elt, issueRequest } = event.detail;
  if (!question) return;
  event.preventDefault();
  if (await ask(question, elt)) issueRequest(true);
});
