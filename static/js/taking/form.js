import { on } from "../ui/events.js";
import { Autosave } from "./autosave.js";
import { applyConditions, isAnswered } from "./fields.js";
import { Outbox } from "./outbox.js";

const form = document.getElementById("answers");

function showProgress() {
  const progress = document.getElementById("progress");
  const here = [...form.querySelectorAll("[data-question]:not([data-skipped])")];
  const asked = Number(progress.dataset.asked) + here.length;
  const answered = Number(progress.dataset.answered) + here.filter(isAnswered).length;
  progress.textContent = progress.dataset.text.replace("{answered}", answered).replace("{asked}", asked);
  const unanswered = document.getElementById("unanswered");
  if (!unanswered) return;
  unanswered.hidden = false;
  unanswered.textContent = answered < asked ? unanswered.dataset.text.replace("{count}", asked - answered) : "\u00a0";
}

function refresh() {
  applyConditions();
  showProgress();
}

on("input", "[data-question]", showProgress);

on("click", ".notice a[href^='#']", (link, event) => {
  event.preventDefault();
  const question = document.getElementById(link.hash.slice(1));
  question.scrollIntoView();
  [...question.querySelectorAll("input, textarea, select, button")].find((field) => field.offsetParent)?.focus({ preventScroll: true });
});

async function start() {
  const { link, address, unclaimed } = form.dataset;
  const outbox = new Outbox(form.elements.receipt.value, link);
  // Unsent answers may be the previous person's. Once the server has them, it asks whose they are.
  if (unclaimed !== undefined && !outbox.isEmpty && (await outbox.send()).entries) return location.reload();
  // So that a reload finds this attempt, and sends no form again.
  if (address) history.replaceState(null, "", address);
  new Autosave(form, refresh);
}

if (form.dataset.link) start();
else refresh();
