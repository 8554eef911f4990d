// A page's line to the console's process: its view comes in, and requests go out in order.

import { Link } from "/web/link.js";

const SILENT_MS = 5000;

export class Line {
  view = null;
  #link;
  #changed;
  #clock = 0;
  #heard = 0;
  #queue = Promise.resolve();

  constructor(changed) {
    this.#changed = changed;
    this.#link = new Link(`/feed${location.search}`, (news) => this.#hear(news));
    setInterval(() => this.connected || changed(), 1000);
  }

  get connected() {
    return this.#link.connected && performance.now() - this.#heard < SILENT_MS;
  }

  /** Gives `{ error, failed }`. Without an error, it is on the disk; `failed` is worth a retry. */
  ask(request) {
    const body = JSON.stringify({ key: this.view.key, ...request }, (_, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    return (this.#queue = this.#queue.then(async () => {
      let response, answer;
      try {
        const signal = AbortSignal.timeout(SILENT_MS);
        response = await fetch(`/do${location.search}`, { method: "POST", body, signal });
        answer = await response.json();
      } catch {
        return { error: "The console's process does not answer.", failed: true };
      }
      // Apart from this promise, so that a fault in drawing cannot make a saved request seem lost.
      queueMicrotask(() => this.#hear(answer));
      return { error: answer.error, failed: response.status >= 500 };
    }));
  }

  #hear({ view, clock }) {
    if (!view) this.#clock = 0;
    // An answer and the feed travel apart, so the older may come last.
    else if (clock >= this.#clock) {
      [this.view, this.#clock, this.#heard] = [view, clock, performance.now()];
    }
    this.#changed();
  }
}
