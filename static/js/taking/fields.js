/** Reading and setting a question's fields, and the behaviour that they have on any page. */
import { on } from "../ui/events.js";

const isTicked = (input) => input.type === "radio" || input.type === "checkbox";
const inputsOf = (name) => [...document.getElementsByName(name)];

export function valuesOf(name) {
  const given = inputsOf(name).filter((input) => input.checked || !isTicked(input));
  return given.map((input) => input.value).filter(Boolean);
}

const fieldsIn = (question) => [...question.querySelectorAll("[name]")];

export const isAnswered = (question) => fieldsIn(question).some(({ name }) => valuesOf(name).length);

function inWords(input) {
  if (isTicked(input)) return input.labels[0].textContent;
  if (!input.options) return input.value;
  return `${input.ariaLabel ?? input.labels[0].textContent}: ${input.selectedOptions[0].text}`;
}

/** A question and its answer as plain text. Empty for a blank. */
export function wordsOf(name) {
  const inputs = inputsOf(name);
  const given = inputs.filter((input) => input.value && (input.checked || !isTicked(input)));
  if (!given.length) return "";
  const heading = inputs[0].closest("[data-question]").querySelector(".question-heading");
  const answers = given.map(inWords);
  return [heading.textContent.trim(), ...answers].join("\n");
}

export function isEdited(input) {
  if (input.options) return input.value !== (input.querySelector("[selected]")?.value ?? "");
  return isTicked(input) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue;
}

export function setValues(name, values) {
  for (const input of inputsOf(name)) {
    const text = values[0] ?? "";
    if (isTicked(input)) input.checked = values.includes(input.value);
    else if (input.value !== text) input.value = text;
    input.dispatchEvent(new Event("restored", { bubbles: true }));
  }
}

export function showError(name, message) {
  const question = document.getElementById(name);
  if (!question) return;
  question.querySelector(".error-text").textContent = message;
  const field = question.querySelector("[aria-describedby]");
  field.ariaInvalid = message ? "true" : null;
}

function holds(condition, chosen) {
  if (condition.all) return condition.all.every((each) => holds(each, chosen));
  if (condition.any) return condition.any.some((each) => holds(each, chosen));
  return chosen(condition.name).some((value) => condition.values.includes(value));
}

/** In document order, so that a hidden question hides those that depend on it. */
export function applyConditions() {
  const form = document.querySelector("[data-chosen]");
  if (!form) return;
  const elsewhere = JSON.parse(form.dataset.chosen);
  const chosen = (name) => elsewhere[name] ?? (document.getElementById(name)?.hasAttribute("data-skipped") ? [] : valuesOf(name));
  let hasEnded = false;
  for (const part of form.querySelectorAll("[data-question], [data-passage]")) {
    const isShown = !hasEnded && (!part.dataset.if || holds(JSON.parse(part.dataset.if), chosen));
    part.toggleAttribute("data-skipped", !isShown);
    hasEnded ||= isShown && "ending" in part.dataset;
  }
}

on("input", "[data-question]", applyConditions);

on("click", "[data-clear]", (button) => {
  const fields = fieldsIn(document.getElementById(button.dataset.clear)).filter((input) => !input.closest(".other-words"));
  const names = new Set(fields.map(({ name }) => name));
  for (const name of names) setValues(name, []);
  fields[0].focus();
  for (const name of names) inputsOf(name)[0].dispatchEvent(new Event("input", { bubbles: true }));
});
