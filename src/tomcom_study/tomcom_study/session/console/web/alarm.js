// Alarms: a red band, and a sound until the operator has heard it.

import { html, redraw } from "/web/dom.js";

const BEEP_MS = 900;

export class Alarms {
  #root;
  #texts = [];
  #heard = new Set();
  #audio = new AudioContext();

  constructor(root) {
    this.#root = root;
    // A browser plays no sound before the first click or key.
    for (const name of ["pointerdown", "keydown"]) {
      addEventListener(name, () => this.#audio.resume());
    }
    setInterval(() => this.#loud && this.#beep(), BEEP_MS);
  }

  get muted() {
    return this.#audio.state !== "running";
  }

  get #loud() {
    return this.#texts.some((text) => !this.#heard.has(text));
  }

  show(texts) {
    this.#texts = texts;
    this.#heard = new Set(texts.filter((text) => this.#heard.has(text)));
    this.#root.hidden = !texts.length;
    this.#root.classList.toggle("loud", this.#loud);
    document.title = texts.length ? "ALARM: tomcom" : "tomcom: console";
    redraw(this.#root, [texts, this.#loud], () => {
      const silence = html("button", { disabled: !this.#loud }, "Silence");
      silence.addEventListener("click", () => {
        this.#heard = new Set(this.#texts);
        this.show(this.#texts);
      });
      return [html("ul", {}, texts.map((text) => html("li", {}, text))), silence];
    });
  }

  #beep() {
    if (this.muted) return;
    const now = this.#audio.currentTime;
    const tone = new OscillatorNode(this.#audio, { type: "square", frequency: 880 });
    tone.frequency.setValueAtTime(660, now + 0.2);
    tone.connect(new GainNode(this.#audio, { gain: 0.25 })).connect(this.#audio.destination);
    tone.start(now);
    tone.stop(now + 0.4);
  }
}
