// Keeps what is typed into a `data-draft` form, in this tab, until the server has taken it.
import { on } from "./events.js";

const DRAFTED = "form[data-draft]";
const NOT_KEPT = "button, fieldset, [type=file], [type=password], [name=csrfmiddlewaretoken]";
const REFUSAL = '[aria-invalid="true"], [role="alert"]:not([hidden])';
const PREFIX = "draft ";

// For each form: the fields that differed from the server's before it was drawn again with errors,
// the token under which it was last sent, and whether it has been saved or discarded.
const states = new WeakMap();

const controls = (form) => [...form.elements].filter((each) => each.name && !each.matches(NOT_KEPT));
const isTick = (control) => control.type === "checkbox" || control.type === "radio";
const storedKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));

export const readDraft = (key) => JSON.parse(sessionStorage.getItem(PREFIX + key));

/** Null forgets it. */
export function writeDraft(key, draft) {
  try {
    if (draft) sessionStorage.setItem(PREFIX + key, JSON.stringify(draft));
    else sessionStorage.removeItem(PREFIX + key);
  } catch {
    // The browser's store is full. The form still asks before it is left.
  }
}

export function restoredNotice(discard) {
  const notice = document.getElementById("draft-restored").content.firstElementChild.cloneNode(true);
  notice.querySelector("button").addEventListener("click", () => {
    notice.remove();
    discard();
  });
  return notice;
}

function keyOf(form) {
  const address = form.getAttribute("hx-post") ?? form.getAttribute("action") ?? "";
  return new URL(address, location).pathname;
}

function isChanged(control) {
  if (isTick(control)) return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((each) => each.defaultSelected));
}

function typedNames(form) {
  const { refused = [], isSettled } = states.get(form) ?? {};
  return new Set(isSettled ? [] : [...refused, ...controls(form).filter(isChanged).map((each) => each.name)]);
}

/** Whether leaving `form` now would leave something unsaved. */
export const hasDraft = (form) => form.matches(DRAFTED) && !states.get(form)?.sent && typedNames(form).size > 0;

function valuesOf(wanted) {
  const values = {};
  for (const control of wanted) {
    values[control.name] ??= [];
    if (!isTick(control) || control.checked) values[control.name].push(control.value);
  }
  return values;
}

function keep(form) {
  if (!states.has(form)) return;
  const names = typedNames(form);
  if (!names.size) return writeDraft(keyOf(form), null);
  // Hidden fields record what the form first showed, so that a colleague's change is still noticed.
  const isKept = (each) => names.has(each.name) || each.type === "hidden" || form.dataset.draft === "whole";
  const written = controls(form).filter((each) => names.has(each.name) && each.matches("textarea, input:read-write"));
  writeDraft(keyOf(form), {
    values: valuesOf(controls(form).filter(isKept)),
    names: [...names],
    texts: written.map((each) => [each.labels[0]?.textContent ?? "", each.value]),
    sent: states.get(form).sent,
  });
}

export function settle(form) {
  if (!form.matches(DRAFTED)) return;
  states.set(form, { isSettled: true });
  keep(form);
}

function fill(form, values) {
  const left = structuredClone(values);
  for (const control of controls(form).filter((each) => each.name in values)) {
    if (isTick(control)) control.checked = values[control.name].includes(control.value);
    else control.value = left[control.name].shift() ?? "";
    if (control.matches("textarea")) control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  form.dispatchEvent(new Event("change", { bubbles: true }));
}

function restore(form, draft) {
  const drawn = valuesOf(controls(form));
  if (draft.names.every((name) => `${drawn[name] ?? draft.values[name]}` === `${draft.values[name]}`)) return;
  fill(form, draft.values);
  for (const control of controls(form).filter(isChanged)) control.closest("details")?.setAttribute("open", "");
  (form.querySelector(".dialog-body") ?? form).prepend(restoredNotice(() => fill(form, drawn)));
}

function takeUpForms() {
  for (const form of document.querySelectorAll(DRAFTED)) {
    if (states.has(form)) continue;
    const draft = readDraft(keyOf(form));
    const isRefused = form.querySelector(REFUSAL);
    states.set(form, { refused: isRefused ? draft?.names : [] });
    if (draft && !isRefused) restore(form, draft);
    keep(form);
  }
}

/** The server names the last form that it dealt with; see common/repeats.py. */
function forgetWhatWasSaved() {
  const done = document.cookie.match(/(?:^|; )done=(\w+)/)?.[1];
  const refused = [...document.querySelectorAll(`${DRAFTED}:has(${REFUSAL})`)].map(keyOf);
  for (const key of storedKeys()) {
    if (done && readDraft(key).sent?.startsWith(done) && !refused.includes(key)) writeDraft(key, null);
  }
}

/** On an error page there is no form to put the text back into. */
function showForCopying(place) {
  const texts = readDraft(location.pathname)?.texts.filter(([, text]) => text) ?? [];
  for (const [label, value] of texts) {
    const field = Object.assign(document.createElement("label"), { className: "field" });
    field.append(label, Object.assign(document.createElement("textarea"), { value, readOnly: true, dir: "auto" }));
    place.append(field);
  }
  place.hidden = !texts.length;
}

const keepAll = () => document.querySelectorAll(DRAFTED).forEach(keep);
const forgetAll = () => storedKeys().forEach((key) => writeDraft(key, null));

for (const type of ["input", "change"]) {
  on(type, DRAFTED, (form) => {
    states.set(form, { refused: states.get(form)?.refused });
    keep(form);
  });
}

on("submit", `${DRAFTED}:not([hx-post])`, (form) => {
  states.get(form).sent = form.elements.csrfmiddlewaretoken.value;
  keep(form);
});

on("htmx:beforeOnLoad", DRAFTED, (form, { target, detail, defaultPrevented }) => {
  const isSaving = detail.requestConfig.verb === "post" && target.matches("form, button");
  if (isSaving && !defaultPrevented && detail.xhr.status < 400) settle(form);
});

on("submit", "[data-signs-out]", () => {
  document.querySelectorAll(DRAFTED).forEach(settle);
  forgetAll();
});

document.addEventListener("htmx:beforeSwap", keepAll);
document.addEventListener("htmx:afterSwap", takeUpForms);
addEventListener("pagehide", keepAll);

// The next person at this computer must not get the last one's drafts.
const { user } = document.body.dataset;
if (user && sessionStorage.getItem("author") !== user) {
  forgetAll();
  sessionStorage.setItem("author", user);
}

forgetWhatWasSaved();
takeUpForms();
if (document.getElementById("unsent")) showForCopying(document.getElementById("unsent"));
