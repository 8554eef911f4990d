// The card of an offer of help: the question, and the two buttons that answer it.

import { html } from "../dom.js";
import { boardPosition, symbol } from "./buttons.js";

const KEYS = { Enter: "↵", Backspace: "⌫" };

/** Without `press` the buttons only show which real ones to use. */
export function offer(scene, hint, press) {
  const buttons = scene.answers.map((light) => {
    const button = html(
      "button",
      { "data-action": light.action, style: { "--colour": light.colour }, tabindex: -1 },
      symbol(light),
      html(
        "span",
        {},
        light.label,
        scene.boards && html("small", {}, scene.say(`${light.board}_board`)),
      ),
      scene.boards ? boardPosition(light) : html("kbd", { title: light.key }, KEYS[light.key]),
    );
    if (press) button.onpointerdown = (event) => event.button === 0 && press(light.action);
    return button;
  });
  return html(
    "div",
    { class: press ? "offer live" : "offer" },
    html("p", {}, hint.text),
    html("div", {}, buttons),
  );
}
