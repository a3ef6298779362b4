// Keeps the open editors that have unsaved changes, in this tab. Their fields come and go, so the
// server draws them again from the values, and points out a colleague's change as it does on saving.
import { readDraft, restoredNotice, writeDraft } from "../ui/drafts.js";
import { keyBefore } from "./outline.js";

const outline = document.getElementById("outline");
const NAME = `${location.pathname} editors`;

const card = (key) => outline.querySelector(`:scope > [data-item="${key}"]`);

function valuesOf(form) {
  const data = new FormData(form);
  return Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
}

function keep() {
  const drafts = [...outline.querySelectorAll(".editor > form[data-dirty]")].map((form) => ({
    address: form.getAttribute("hx-post"),
    after: keyBefore(form.parentElement),
    values: valuesOf(form),
  }));
  writeDraft(NAME, drafts.length ? drafts : null);
}

function placeOf({ values, after }) {
  if (card(values.item)) return { target: card(values.item), swap: "outerHTML" };
  if (card(after)) return { target: card(after), swap: "afterend" };
  return { target: outline, swap: after ? "beforeend" : "afterbegin" };
}

async function reopen(draft) {
  await htmx.ajax("post", draft.address, { ...placeOf(draft), values: { ...draft.values, redraw: 1 } });
  const { form } = outline.querySelector(`[name=token][value="${draft.values.token}"]`);
  form.prepend(restoredNotice(() => form.querySelector("[data-action=cancel]").click()));
  form.firstElementChild.scrollIntoView({ block: "center" });
}

async function start() {
  // The last first, since each goes straight after a saved item.
  for (const draft of readDraft(NAME)?.reverse() ?? []) await reopen(draft);
  for (const type of ["input", "change", "reordered", "htmx:afterRequest", "htmx:afterSettle"]) {
    document.addEventListener(type, keep);
  }
}

if (outline) addEventListener("DOMContentLoaded", start);
