// The person's buttons. Each has its place for the whole run, lit or dark.

import { boxed, columnsFor, html, svg } from "../dom.js";
import { pixels } from "./stage.js";

const SHAPES = {
  circle: "M2 12a10 10 0 1 0 20 0a10 10 0 1 0-20 0",
  square: "M3 3h18v18H3z",
  triangle: "M12 2l11 19H1z",
  diamond: "M12 0l10 12-10 12L2 12z",
  star: "M12 0l3.3 8 8.7.7-6.6 5.7 2 8.5L12 18.4l-7.4 4.5 2-8.5L0 8.7 8.7 8z",
  hexagon: "M6.5 2.5h11L23 12l-5.5 9.5h-11L1 12z",
  cross: "M8 1h8v7h7v8h-7v7H8v-7H1V8h7z",
};
const KEYS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const ARROWS = ["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"];
const LARGEST = [230, 110];

export function symbol({ shape, colour }) {
  const path = svg("path", { d: SHAPES[shape] ?? SHAPES.circle, fill: colour });
  return svg("svg", { class: "symbol", viewBox: "0 0 24 24" }, path);
}

/** Smaller type comes first; a word is broken only if that is not enough. */
function fitLabel(button) {
  const label = button.querySelector(".label");
  // Not scrollWidth, which misses text that runs against the page's direction.
  const text = document.createRange();
  text.selectNodeContents(label);
  const width = (it) => it.getBoundingClientRect().width;
  const overflows = () =>
    width(text) > width(label) + 0.1 || label.offsetHeight > 0.9 * button.clientHeight;
  for (let size = 0.95; size > 0.4 && overflows(); size -= 0.05) {
    label.style.fontSize = `${size}em`;
    button.querySelector("img")?.style.setProperty("width", `${Math.min(2, 2.5 * size)}em`);
  }
  if (overflows()) label.style.overflowWrap = "break-word";
}

const keyCap = (name) => html("kbd", { class: name.length > 1 && "named" }, name);

/** The real button's place among the nine of its board. */
export function boardPosition({ board, button }) {
  const dots = Array.from({ length: 9 }, (_, i) => html("i", { class: i === button && "here" }));
  return board && html("span", { class: "nine" }, dots);
}

/** A button for each light. Without `press` they only show what is offered. */
export function litButtons(scene, press, lights) {
  const { boards, say, picture } = scene;
  const keyName = (key) => (key === " " ? say("space_key") : (KEYS[key] ?? key));
  const boardName = (board) => say(board ? `${board}_board` : "no_button");
  const elements = lights.map((light) => {
    const button = html(
      "button",
      {
        "data-action": light.action,
        dir: scene.direction,
        style: { "--colour": light.colour },
        tabindex: press ? 0 : -1,
      },
      html(
        "span",
        { class: "marks" },
        symbol(light),
        boards ? boardPosition(light) : light.key !== "" && keyCap(keyName(light.key)),
      ),
      html(
        "span",
        { class: "label" },
        light.label,
        boards && html("span", { class: "board" }, boardName(light.board)),
      ),
      picture(light.action),
    );
    if (press) {
      // As on a real board, a press counts when the button goes down.
      button.onpointerdown = (event) =>
        event.button === 0 && !button.disabled && press(light.action);
      button.onclick = (event) => event.detail === 0 && press(light.action); // Enter or space
      // A click must not leave the focus here, or a later Enter would press the button again.
      button.onfocus = () => button.matches(":focus-visible") || button.blur();
    }
    return button;
  });
  let fitted = false;
  return {
    elements,
    draw(lit, hints) {
      if (!fitted) elements.forEach(fitLabel); // only now are they on the page
      fitted = true;
      lights.forEach(({ action }, i) => {
        elements[i].disabled = !lit.some((light) => light.action === action);
        const dictated = hints.some(
          (hint) => hint.name === "next_action" && hint.action === action,
        );
        elements[i].classList.toggle("hinted", dictated);
      });
    },
  };
}

/** All her buttons, in rows within a box. */
export function buttons(scene, press, box = [0, 0.815, 1, 0.185]) {
  const rank = ({ key }) => (ARROWS.includes(key) ? ARROWS.indexOf(key) : ARROWS.length);
  const all = scene.buttons.toSorted((a, b) => rank(a) - rank(b));
  const [, , width, height] = pixels(box);
  const columns = columnsFor(all.length, width, height, 1.8);
  const rows = Math.ceil(all.length / columns);
  const size = [width / columns - 8, (height - 10) / rows - 6].map((room, i) =>
    Math.min(room, LARGEST[i]),
  );
  const style = {
    ...boxed(box),
    "grid-template": `repeat(${rows}, ${size[1]}px) / repeat(${columns}, ${size[0]}px)`,
    "font-size": `${Math.min(size[0] / 7, size[1] / 3.6)}px`,
  };
  const { elements, draw } = litButtons(scene, press, all);
  const element = html("div", { class: press ? "buttons live" : "buttons", style }, elements);
  return { element, draw };
}
