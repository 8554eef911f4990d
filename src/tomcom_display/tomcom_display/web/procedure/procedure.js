// A procedure: a card for each step and each tool, which holds its buttons.

import { boxed, columnsFor, html, put, redraw } from "../dom.js";
import { litButtons } from "../screen/buttons.js";
import { pixels } from "../screen/stage.js";

const STATES = { done: "step_done", failed: "step_failed", missed: "step_missed" };
const HOLDERS = { rack: "in_rack", human: "with_you", robot: "with_robot" };
const LARGEST_FONT = 26;
const BUTTON_SHAPE = 3;

function shrinkToFit(heading) {
  for (let size = 0.95; size > 0.4 && heading.scrollHeight > heading.clientHeight; size -= 0.05) {
    heading.style.fontSize = `${size}em`;
  }
}

export function procedure(scene) {
  const { cards, finish, hints, remark: remarkBox, others } = scene.view;
  const regions = new Map(scene.regions.map((region) => [region.name, region]));
  const parts = cards.map((card) => ({
    ...card,
    ...regions.get(card.name),
    element: html("div", { class: card.tool ? "step tool" : "step", "data-region": card.name }),
    badge: html("b", { class: "badge" }),
  }));
  const remark = html("div", { class: "remark", role: "status", style: boxed(remarkBox) });
  const seats = new Map(); // from an action to its button

  function layOut({ element, badge, box, label, tool, tools = [], robot, buttons: own }) {
    const [, , width, height] = pixels(box);
    const seat = ({ action }) => seats.get(action);
    const main = own.filter(({ kind }) => kind !== "undo");
    const headed = main.length !== 1;
    const columns = tool ? 2 : columnsFor(main.length, width, 0.7 * height, BUTTON_SHAPE);
    const tags = [robot && scene.say(main.length ? "you_or_robot" : "robot"), ...tools.map((name) => scene.aspectLabel(name))];
    Object.assign(element.style, boxed(box), {
      fontSize: `${Math.min(width / 12.5, height / (tool ? 4 : 5.5), LARGEST_FONT)}px`,
    });
    put(
      element,
      headed && html("h4", {}, label),
      main.length > 0 && html("div", { class: "ways", style: { "--columns": columns } }, main.map(seat)),
      own.filter(({ kind }) => kind === "undo").map(seat),
      html("div", { class: "tags" }, tags.filter(Boolean).map((tag) => html("span", {}, tag)), badge),
    );
  }

  function buttons(press) {
    const texts = new Map(cards.flatMap((card) => card.buttons).map((b) => [b.action, b.text]));
    const lights = scene.buttons.map((it) => ({ ...it, label: texts.get(it.action) || it.label }));
    const { elements, draw } = litButtons(scene, press, lights);
    lights.forEach(({ action }, i) => seats.set(action, elements[i]));
    parts.forEach(layOut);
    const last = html("div", { class: "finish", style: boxed(finish.box) }, seats.get(finish.action));
    const kinds = ["buttons procedure", press && "live", scene.boards && "boards"];
    const all = parts.map(({ element }) => element);
    return { element: html("div", { class: kinds.filter(Boolean).join(" ") }, all, last), draw };
  }

  let fitted = false;
  function draw({ values, told, remark: said }) {
    for (const { name, element, badge, tool, fault, choices = [], buttons: own } of parts) {
      const value = values.get(name);
      const wrong = value === "done" && (values.get(fault) ?? "none") !== "none";
      const word = wrong ? "step_wrong" : value ? (tool ? HOLDERS : STATES)[value] : "covered";
      element.dataset.state = word ?? "";
      element.classList.toggle("hinted", [...told].some((it) => it === name || choices.includes(it)));
      redraw(badge, word ?? "", () => word && scene.say(word));
      // The right variants are marked while a hint tells them, or once a fault has been found.
      const shown = choices.map((it) => (wrong || told.has(it) ? values.get(it) : undefined));
      for (const { action, variants } of own.filter(({ kind }) => kind === "do")) {
        const fits = shown.every((right, i) => right === undefined || right === variants[i]);
        seats.get(action).classList.toggle("right", fits && shown.some((it) => it !== undefined));
      }
      // While the fault is in, the frame is on the button that takes it out.
      for (const { action } of own.filter(({ kind }) => kind === "undo")) {
        seats.get(action).classList.toggle("due", wrong);
      }
    }
    const facts = others
      .filter((name) => values.has(name))
      .map((name) => `${scene.aspectLabel(name)}: ${scene.label(values.get(name), name)}`);
    redraw(remark, [said, facts], () => [
      said && html("h4", {}, said),
      facts.length > 0 && html("p", {}, facts.join(", ")),
    ].filter(Boolean));
    const headings = fitted ? [remark] : [remark, ...parts.map(({ element }) => element)];
    headings.flatMap((it) => [...it.querySelectorAll("h4")]).forEach(shrinkToFit);
    fitted = true;
  }

  const shows = (name) => regions.has(name);
  return { element: remark, buttons, draw, shows, spots: [hints] };
}
