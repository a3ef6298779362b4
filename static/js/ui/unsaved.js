// Asks before a form with unsaved changes is left, or the dialog that holds it is closed.
import { ask } from "./confirm.js";
import { hasDraft, settle } from "./drafts.js";
import { on } from "./events.js";

// A form whose fields come and go says itself whether it has changed: see building/editor-drafts.js.
const GUARDED = "form[data-guard]";

const formsIn = (part) => [...part.querySelectorAll("form")].filter((form) => !form.closest("dialog:not([open])"));

export const hasUnsaved = (part) => formsIn(part).some((form) => "dirty" in form.dataset || hasDraft(form));

function discard(form) {
  delete form.dataset.dirty;
  settle(form);
}

for (const type of ["input", "change", "reordered"]) on(type, GUARDED, (form) => (form.dataset.dirty = ""));

on("submit", "form:not([hx-post])", (form) => delete form.dataset.dirty);
on("click", "[data-discard]", (link) => discard(link.closest("form")));
on("click", ".dialog-footer [data-close]", (button) => formsIn(button.closest("dialog")).forEach(discard), { capture: true });
on("htmx:beforeOnLoad", GUARDED, (form, { target, detail, defaultPrevented }) => {
  const isSaved = target === form && !defaultPrevented && detail.xhr.getResponseHeader("HX-Redirect");
  if (isSaved) delete form.dataset.dirty;
});

async function confirmClosing(dialog, event) {
  if (event.target !== dialog || !hasUnsaved(dialog)) return;
  event.preventDefault();
  const button = document.getElementById("discard-draft").content.firstElementChild;
  if (!(await ask(button.dataset.question, button))) return;
  formsIn(dialog).forEach(discard);
  dialog.close();
}

on("cancel", "dialog", confirmClosing, { capture: true });

addEventListener("beforeunload", (event) => {
  if (hasUnsaved(document)) event.preventDefault();
});
