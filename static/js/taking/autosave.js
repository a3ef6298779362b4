/** Saves answers as they are given. surveys/taking/entries.py explains the stamps. */
import { isEdited, setValues, showError, valuesOf, wordsOf } from "./fields.js";
import { Outbox, stampsOf } from "./outbox.js";
import { SaveStatus } from "./save-status.js";
import { Timer } from "./timer.js";

const PAUSE = 800;
const LONGEST_WAIT = 5000;
const RETRY = 3000;
const HEARTBEAT = 45_000;

export class Autosave {
  #form;
  #onRefresh;
  #outbox;
  #status;
  #timer = new Timer(() => this.#timeUp());
  #stamps = new Map();
  #offset;
  #next;
  #waitingSince = null;
  #sent = 0;
  #latestStored = 0;
  // Saves that the server has not answered. One that seems to have failed may still arrive.
  #underWay = 0;
  #leaving = false;
  #wasPressed = false;
  #edited = document.getElementById("edited");

  constructor(form, onRefresh) {
    this.#form = form;
    this.#onRefresh = onRefresh;
    this.#outbox = new Outbox(form.elements.receipt.value, form.dataset.link);
    this.#status = new SaveStatus(form);
    this.#setClocks(Number(form.dataset.clock), form.dataset.left ? Number(form.dataset.left) : null);
    // On a slow connection, people answer before this script arrives.
    for (const input of form.querySelectorAll("[data-question] [name]")) {
      if (isEdited(input)) this.#note(input.name);
    }
    this.#adopt(this.#outbox.entries);
    if (!this.#outbox.isEmpty) {
      this.#status.show("saving");
      this.save();
    }
    form.addEventListener("input", ({ target }) => this.#note(target.name));
    form.addEventListener("submit", (event) => this.#submit(event));
    this.#edited.querySelector("button").addEventListener("click", async () => (await this.save()) && this.#leave("save"));
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden || !this.#outbox.isEmpty) this.save();
    });
    addEventListener("online", () => this.save());
    addEventListener("pagehide", () => this.#outbox.isEmpty || this.save());
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    addEventListener("beforeunload", (event) => {
      if (!this.#leaving && !this.#outbox.isEmpty && this.#status.hasProblem) event.preventDefault();
    });
  }

  /** Send what has changed, and take in what other tabs have saved. True if the server has it all. */
  async save() {
    if (this.#leaving) return false;
    clearTimeout(this.#next);
    this.#waitingSince = null;
    const number = ++this.#sent;
    const hasChanges = !this.#outbox.isEmpty;
    if (hasChanges) this.#underWay++;
    const reply = await this.#outbox.send();
    if (hasChanges && reply.entries) this.#underWay--;
    // A later save included everything in this one, so only its reply counts.
    if (number < this.#latestStored) return true;
    if (reply.leave) return this.#leave("save");
    if (!reply.entries) {
      this.#showFailure(reply);
      this.#schedule(RETRY * (1 + Math.random()));
      return false;
    }
    this.#latestStored = number;
    this.#wasPressed = false;
    this.#setClocks(reply.clock, reply.left);
    this.#adopt(Object.entries(reply.entries));
    for (const [name, message] of Object.entries(reply.errors)) showError(name, message);
    this.#edited.hidden = reply.edition === this.#edited.dataset.edition;
    if (reply.left === 0) return this.#leave("save");
    if (this.#outbox.isEmpty) {
      this.#status.show(this.#stamps.size ? "saved" : "");
      if (reply.left !== null) this.#schedule(HEARTBEAT);
    } else {
      this.#status.show("saving");
    }
    return true;
  }

  /** Nothing more can be typed, unless the server turns out to allow more time. */
  #timeUp() {
    this.#form.inert = true;
    if (this.#status.hasProblem) this.#showFailure();
    this.save();
  }

  #showFailure(reply = {}) {
    this.#status.showFailure(this.#outbox, { ...reply, isTimeUp: this.#form.inert, wasPressed: this.#wasPressed });
  }

  #note(name) {
    const stamp = Math.max(Date.now() + this.#offset, (this.#stamps.get(name) ?? 0) + 1);
    this.#stamps.set(name, stamp);
    this.#outbox.put(name, stamp, valuesOf(name), wordsOf(name));
    if (!this.#status.hasProblem) this.#status.show("saving");
    else this.#status.markUnsaved();
    this.#waitingSince ??= Date.now();
    this.#schedule(Math.min(PAUSE, this.#waitingSince + LONGEST_WAIT - Date.now()));
  }

  #adopt(entries) {
    for (const [name, [stamp, values]] of entries) {
      if (stamp <= (this.#stamps.get(name) ?? -1)) continue;
      this.#stamps.set(name, stamp);
      setValues(name, values);
    }
    this.#onRefresh();
  }

  /** The page is left only once the server has answered, so a dead connection loses nothing. */
  async #submit(event) {
    event.preventDefault();
    const button = event.submitter?.value ?? "save";
    this.#wasPressed = button !== "save";
    if ((await this.save()) && button !== "save") this.#leave(button);
  }

  #leave(button) {
    if (this.#leaving) return false;
    this.#leaving = true;
    // If the visitor stops the page from loading, saving must go on.
    setTimeout(() => (this.#leaving = false), RETRY);
    this.#setHidden("changed", stampsOf(this.#outbox.entries.filter(([name]) => this.#form.elements[name])));
    this.#setHidden("saves_under_way", this.#underWay || "");
    // Sent last, so that the server can tell that the form was not cut short.
    this.#setHidden("go", button);
    this.#form.submit();
    return false;
  }

  #setHidden(name, value) {
    this.#form.querySelector(`input[name=${name}]`)?.remove();
    this.#form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }

  #setClocks(clock, left) {
    this.#offset = clock - Date.now();
    this.#timer.set(left);
    this.#form.inert = left === 0;
    if (left !== null && this.#next === undefined) this.#schedule(HEARTBEAT);
  }

  #schedule(delay) {
    clearTimeout(this.#next);
    this.#next = setTimeout(() => this.save(), delay);
  }
}
