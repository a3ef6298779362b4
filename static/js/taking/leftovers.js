/** On a page without the form: sends the changes that an earlier page could not. */
import "../ui/copy.js";
import { Outbox } from "./outbox.js";

const RETRY = 3000;

const notice = document.getElementById("leftovers");
const { link, receipt, quiet } = notice.dataset;
const outboxes = Outbox.all().filter((outbox) => outbox.receipt === receipt || (link && outbox.link === link));

async function deliver(outbox) {
  outbox.link ??= link;
  // On a shared computer, the others are somebody else's.
  const isOwn = quiet === undefined && (outbox.receipt === receipt || "personal" in notice.dataset);
  const reply = outbox.link ? await outbox.send() : {};
  if (outbox.isEmpty) {
    if (isOwn && (reply.changed || !notice.hidden)) location.reload();
    return;
  }
  if (isOwn) show(outbox, reply.problem);
  if (outbox.link && !reply.leave) setTimeout(() => deliver(outbox), RETRY * (1 + Math.random()));
}

function show(outbox, problem) {
  const [reason, text] = [notice.querySelector("[data-offline]"), notice.querySelector("textarea")];
  reason.textContent = problem ?? reason.dataset.offline;
  if (text.value !== outbox.words) text.value = outbox.words;
  notice.querySelector("[data-discard]").onclick = ({ target }) => {
    if (!confirm(target.dataset.discard)) return;
    outbox.forget(outbox.entries);
    location.reload();
  };
  notice.hidden = false;
}

outboxes.forEach(deliver);
