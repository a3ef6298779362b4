/** Changes that the server has not confirmed. They outlive the page, where the browser allows. */
const TIMEOUT = 20_000;
const KEEPALIVE_BYTES = 30_000;
const KEY = /^unsent:([\w-]+):(.+)$/;

export class Outbox {
  #entries = new Map();
  /** False once the browser has refused to store a change, which then lasts as long as the page. */
  isLasting = true;

  constructor(receipt, link) {
    this.receipt = receipt;
    for (const [owner, name, entry] of storedEntries()) {
      if (owner === receipt) this.#entries.set(name, entry);
    }
    this.link = link ?? this.entries.map(([, entry]) => entry[2]?.link).find(Boolean);
  }

  /** Every outbox that this browser holds. */
  static all() {
    return [...new Set(storedEntries().map(([receipt]) => receipt))].map((receipt) => new Outbox(receipt));
  }

  /** Pairs of a field's name and `[stamp, values, { link, words }]`. */
  get entries() {
    return [...this.#entries];
  }

  get isEmpty() {
    return this.#entries.size === 0;
  }

  /** The changes as a person would copy them. */
  get words() {
    return this.entries.map(([, [, values, about]]) => about?.words ?? values.join("\n")).filter(Boolean).join("\n\n");
  }

  put(name, stamp, values, words) {
    const entry = [stamp, values, { link: this.link, words }];
    this.#entries.set(name, entry);
    try {
      localStorage.setItem(this.#key(name), JSON.stringify(entry));
    } catch {
      this.isLasting = false;
    }
  }

  /** Gives the server's reply, or `{}` if none came. Only what it has stored is forgotten. */
  async send() {
    const sent = this.entries;
    const body = new URLSearchParams({ receipt: this.receipt });
    for (const [name, [, values]] of sent) values.forEach((value) => body.append(name, value));
    // Sent last, so that the server can tell that the request was not cut short.
    body.append("changed", stampsOf(sent));
    try {
      const response = await fetch(`${this.link}save/`, {
        method: "POST",
        body,
        keepalive: String(body).length < KEEPALIVE_BYTES, // Lets it outlive the tab.
        signal: AbortSignal.timeout?.(TIMEOUT),
      });
      if (!response.headers.get("Content-Type")?.includes("json")) return { isBusy: true };
      const reply = await response.json();
      if (reply.entries || reply.stored) this.forget(sent);
      return reply;
    } catch {
      return {};
    }
  }

  /** Whatever this tab or another has changed since stays. */
  forget(entries) {
    for (const [name, entry] of entries) {
      if (this.#entries.get(name) === entry) this.#entries.delete(name);
      try {
        if (localStorage.getItem(this.#key(name)) === JSON.stringify(entry)) localStorage.removeItem(this.#key(name));
      } catch {
        // Storage is forbidden, so it holds nothing.
      }
    }
  }

  #key(name) {
    return `unsent:${this.receipt}:${name}`;
  }
}

export function stampsOf(entries) {
  return JSON.stringify(Object.fromEntries(entries.map(([name, [stamp]]) => [name, stamp])));
}

function storedEntries() {
  try {
    const keys = Object.keys(localStorage).map((key) => KEY.exec(key)).filter(Boolean);
    return keys.map(([key, receipt, name]) => [receipt, name, JSON.parse(localStorage.getItem(key))]);
  } catch {
    return [];
  }
}
