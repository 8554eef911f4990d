// A question with the buttons that answer it: an offer of help, or how an action turned out.

import { html } from "../dom.js";
import { boardPosition, symbol } from "./buttons.js";

const KEYS = { Enter: "↵", Backspace: "⌫" };

/** Without `press` the buttons only show which real ones to use. */
export function question(scene, text, lights, press) {
  const buttons = lights.map((light) => {
    const button = html(
      "button",
      { "data-action": light.action, style: { "--colour": light.colour }, tabindex: -1 },
      symbol(light),
      html(
        "span",
        {},
        light.label,
        scene.boards && html("small", {}, scene.say(light.board ? `${light.board}_board` : "no_button")),
      ),
      scene.boards ? boardPosition(light) : html("kbd", { title: light.key }, KEYS[light.key] ?? light.key),
    );
    if (press) button.onpointerdown = (event) => event.button === 0 && press(light.action);
    return button;
  });
  return html(
    "div",
    { class: press ? "offer live" : "offer" },
    html("p", {}, text),
    html("div", {}, buttons),
  );
}
