// The participant's screen: a stage of 1600 by 900, scaled to fit. The observer has a copy.

import { figure, html, put, redraw, words } from "../dom.js";
import { kitchen } from "../kitchen/kitchen.js";
import { procedure } from "../procedure/procedure.js";
import { sequence } from "../sequence/sequence.js";
import { buttons } from "./buttons.js";
import { cards } from "./cards.js";
import { control } from "./control.js";
import { Frame } from "./frame.js";
import { grid } from "./grid.js";
import { hintCards } from "./hint_cards.js";
import { question } from "./offer.js";
import { wording } from "./wording.js";

// By the task's `screen`. A painter takes the scene and draws all the values that it gets, since
// the server holds back the rest. It gives `element`, `draw` and `spots` (the boxes for hint cards),
// and may add:
//   card   draws a hint itself
//   panel  the box for the buttons
//   buttons  places them itself
//   shows  whether an aspect has a place in which a hint can light it up
//   press  may hold a press back
const PAINTERS = { cards, kitchen, grid, sequence, procedure };

export class Screen {
  /** Lies on top, for the observer's marks. */
  overlay = html("div", { class: "overlay" });
  #status = html("div", { class: "status", role: "alert" }, "…");
  #score = html("b", { class: "score" });
  #tally = html("div", { class: "tally" });
  #ending = html("div", { class: "ending", hidden: true });
  #attempt = html("div", { class: "attempt", role: "dialog", hidden: true });
  #frame;
  #options;
  #scene;
  #parts;

  constructor(root, options) {
    this.#options = options;
    this.#frame = new Frame(root);
    put(this.#frame.stage, this.#status);
  }

  /** A point of the window in shares of the stage, or null if it lies outside. */
  shares([x, y]) {
    const { left, top, width, height } = this.#frame.stage.getBoundingClientRect();
    const at = [(x - left) / width, (y - top) / height];
    return at.every((share) => share >= 0 && share <= 1) ? at : null;
  }

  /** One of her buttons or keys went down. */
  press(action) {
    const send = () => this.#options.press(action);
    const { painter } = this.#parts;
    if (painter.press) painter.press(action, send);
    else send();
  }

  draw(link, hints) {
    const { scene, state, lights, sight, remark, border, helping, over, hint_level: level } = link.known;
    if (!scene) return;
    this.#frame.mark(border);
    if (scene !== this.#scene) this.#build(scene);
    this.#status.hidden = Boolean(state) && (link.connected || state.done);
    this.#status.classList.toggle("over", Boolean(over));
    const status = scene.say(over ? "finished" : link.connected ? "waiting" : "connection_lost");
    redraw(this.#status, status, () => status);
    if (!link.connected) hints = [];
    const { painter, panel, notices, levels } = this.#parts;
    levels.draw(level);
    panel.draw(link.connected ? (lights ?? []) : [], hints);
    this.#ask(link, scene);
    if (!state) return;

    scene.learn([state, ...hints].map(({ glossary }) => glossary));
    const seen = new Map(state.aspects.map((name, i) => [name, state.values[i]]));
    const lasting = hints.flatMap((hint) => Object.entries(hint.lasting ?? {}));
    const values = new Map([...seen, ...lasting]);
    const about = hints.flatMap(scene.parts).flatMap(({ aspects }) => aspects);
    const told = new Set(about.filter((name) => values.has(name)));
    const { seesAll } = this.#options;
    painter.draw({ state, values, told, sight, remark, seesAll });
    this.#tally.hidden = Boolean(scene.view.hide_score) && !seesAll && !state.done;
    const help = helping && link.connected && !hints.some(({ name }) => name === "next_action");
    const notes = help ? [{ name: "helping", text: scene.say("helping") }] : [];
    notices.draw([...hints, ...notes], seen, link.now(), link.known.hint_log ?? []);
    const score = figure(state.reward, Number.isInteger(state.reward) ? 0 : 1);
    redraw(this.#score, score, () => score);
    this.#ending.hidden = !state.done;
    redraw(
      this.#ending,
      [state.done, score, state.presses],
      () =>
        state.done && [
          html("h2", {}, scene.say("finished")),
          // The mark keeps a minus sign on the left of its number.
          scene.say("result", {
            score: scene.direction === "rtl" ? `\u200e${score}` : score,
            steps: state.presses,
          }),
        ],
    );
  }

  /** The card of a press that waits for its outcome. The observer can always report that. */
  #ask(link, scene) {
    const attempt = link.connected ? link.known.attempt : null;
    const report = (action) => link.send({ type: "outcome", step: attempt.step, action });
    const live = this.#options.seesAll || scene.presses;
    this.#attempt.hidden = !attempt;
    if (!attempt) return;
    redraw(this.#attempt, attempt, () =>
      question(scene, attempt.text, attempt.buttons, live && report),
    );
  }

  #build(scene) {
    this.#scene = Object.assign(scene, wording(scene));
    Object.assign(this.#frame.stage, { lang: scene.language, dir: scene.direction });
    const painter = PAINTERS[scene.screen](scene);
    const press = scene.presses && this.#options.press && ((action) => this.press(action));
    const panel = painter.buttons?.(press) ?? buttons(scene, press, painter.panel);
    const notices = hintCards(scene, painter, press);
    const levels = control(scene, this.#options.choose);
    this.#parts = { painter, panel, notices, levels };
    const { background } = scene;
    put(
      this.#frame.stage,
      background && html("img", { class: "background", src: background, alt: "" }),
      html("div", { class: "title" }, html("b", {}, words(scene.name)), scene.description),
      put(this.#tally, scene.say("score"), this.#score),
      painter.element,
      panel.element,
      notices.element,
      levels.element,
      this.#attempt,
      this.#ending,
      this.overlay,
      this.#status,
    );
  }
}
