// The default painter: a card for each aspect in view, in its region if it has one.

import { boxed, columnsFor, html, redraw } from "../dom.js";
import { pixels } from "./stage.js";

const TOP = 0.065;
const BAND = 0.185;
const HINTS = 0.13;
const LONG = 24; // letters of a value that needs smaller type

/** The stripes across the stage that no region touches, as [top, height]. */
function freeStripes(regions) {
  const stripes = [];
  let top = TOP;
  for (const [, y, , height] of [...regions.map(({ box }) => box), [0, 1, 1, 0]].sort(
    (a, b) => a[1] - b[1],
  )) {
    if (y > top) stripes.push([top, y - top]);
    top = Math.max(top, y + height);
  }
  return stripes;
}

/** Cut a box from the lowest stripe that has room, or else from the tallest. */
function cutBox(stripes, wanted, fallback) {
  const tallest = stripes.reduce((a, b) => (b[1] > a[1] ? b : a), [0, 0]);
  const stripe = stripes.findLast(([, height]) => height >= wanted) ?? tallest;
  const height = Math.min(wanted, stripe[1]);
  if (height < 0.05) return fallback;
  stripe[1] -= height;
  return [0, stripe[0] + stripe[1], 1, height];
}

const inset = ([x, y, width, height]) => [x + 0.01, y + 0.008, width - 0.02, height - 0.016];

const overlap = ([x, y, width, height], [left, top, wide, high]) =>
  Math.min(x + width, left + wide) - Math.max(x, left) > 0.001 &&
  Math.min(y + height, top + high) - Math.max(y, top) > 0.001;

function valueText(text) {
  const style = { "--letters": Math.max(1, ...text.split(" ").map((word) => word.length)) };
  return html("b", { class: text.length > LONG && "long", style }, text);
}

export function cards(scene) {
  const stripes = freeStripes(scene.regions);
  const panel = cutBox(stripes, BAND, [0, 0.92, 1, 0.08]);
  const spot = inset(cutBox(stripes, HINTS, [0.3, 0, 0.55, 0.08]));
  const rest = cutBox(stripes, 1, null);
  const placed = new Set(scene.regions.flatMap(({ aspects }) => aspects));
  const groups = [...scene.regions, ...(rest ? [{ box: inset(rest), senses: scene.senses }] : [])];
  const decks = groups.map(() => html("div", { class: "deck" }));
  const elements = groups.map(({ name, label, box }, i) =>
    html(
      "div",
      { class: label ? "place group" : "group", "data-region": name, style: boxed(box) },
      label && html("h3", {}, label),
      decks[i],
      html("i", { class: "cover" }, scene.say("covered")),
    ),
  );

  function layOut(deck, { label, box, senses = [] }, aspects) {
    const count = aspects.length + senses.length;
    const [, , width, height] = pixels(box);
    const room = height - (label ? 44 : 0);
    const columns = columnsFor(count, width, room, 1.5);
    const rows = Math.ceil(count / columns) || 1;
    deck.style.gridTemplate = `repeat(${rows}, minmax(0, 11em)) / repeat(${columns}, minmax(0, 16em))`;
    deck.style.fontSize = `${Math.min(width / columns / 10, room / rows / 4.5, 30)}px`;
    return [
      aspects.map((name) => html("div", { class: "card", "data-aspect": name })),
      senses.map(({ name }) => html("div", { class: "card", "data-sense": name })),
    ];
  }

  function draw({ state: { sensed, covered = [] }, values, told, seesAll }) {
    // What is hidden has no card, since even an empty one would reveal that it exists.
    const unplaced = [...values.keys()].filter((name) => !placed.has(name));
    const readings = new Map(sensed.readings);
    groups.forEach((group, i) => {
      const { name, box, aspects: own = unplaced, senses = [] } = group;
      const hidden = covered.includes(name);
      elements[i].classList.toggle("covered", hidden);
      elements[i].hidden = hidden && groups.slice(0, i).some((under) => overlap(under.box, box));
      // A sense may uncover an aspect of a covered region.
      const aspects = own.filter((each) => !hidden || seesAll || sensed.aspects.includes(each));
      redraw(decks[i], aspects, () => layOut(decks[i], group, aspects));
      aspects.forEach((name, k) => {
        const [card, value] = [decks[i].children[k], values.get(name)];
        card.classList.toggle("hinted", told.has(name));
        redraw(card, value, () => [
          html("span", {}, scene.aspectLabel(name)),
          scene.picture(value, name),
          valueText(scene.label(value, name)),
        ]);
      });
      senses.forEach(({ name, label }, k) => {
        const text = readings.get(name) ?? "–";
        const card = decks[i].children[aspects.length + k];
        redraw(card, text, () => [html("span", {}, label), valueText(text)]);
      });
    });
  }

  const shows = (name) => placed.has(name) || Boolean(rest);
  return { element: html("div", {}, elements), draw, shows, spots: [spot], panel };
}
