/** What the bar says about the answers. Its words are the `data-` attributes of the notice. */
import "../ui/copy.js";
import { wordsOf } from "./fields.js";

export class SaveStatus {
  #state = document.getElementById("save-state");
  #notice = document.getElementById("save-problem");
  #sentence = this.#notice.querySelector("p");
  #copy = this.#notice.querySelector("[data-copy]");

  constructor(form) {
    this.#copy.addEventListener("click", () => {
      const names = new Set([...form.querySelectorAll("[data-question] [name]")].map(({ name }) => name));
      this.#copy.dataset.copy = [...names].map(wordsOf).filter(Boolean).join("\n\n");
    });
  }

  get hasProblem() {
    return !this.#notice.hidden;
  }

  show(state) {
    this.#state.dataset.state = state;
    this.#notice.hidden = true;
  }

  markUnsaved() {
    this.#state.dataset.state = "failed";
  }

  /** `problem` is the server's own reason, if it gave one. */
  showFailure(outbox, { problem, isBusy, isTimeUp, wasPressed }) {
    const words = this.#notice.dataset;
    const kept = outbox.isLasting ? words.kept : words.keptHere;
    let parts = [isBusy ? words.busy : words.offline, wasPressed && words.notSent, words.carryOn, kept, words.ifLate];
    if (problem) parts = [isTimeUp && !outbox.isEmpty && words.timeUp, problem];
    else if (isTimeUp) parts = outbox.isEmpty ? [words.timeUpSaved] : [words.timeUp, kept, words.mayCount];
    const sentence = parts.filter(Boolean).join(" ");
    if (this.#sentence.textContent !== sentence) this.#sentence.textContent = sentence;
    if (!outbox.isEmpty) this.markUnsaved();
    this.#notice.hidden = false;
  }
}
