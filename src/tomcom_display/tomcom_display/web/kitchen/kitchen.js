// The kitchen: storage, places and orders, each in its box, and its hints' cards.

import { boxed, columnsFor, html, redraw } from "../dom.js";
import { pixels } from "../screen/stage.js";
import { picture } from "./strokes.js";
import { FoodPainter } from "./food_painter.js";
import { PLACES } from "./places.js";

const SPOTS = [
  [0.01, 0.062, 0.33, 0.182],
  [0.66, 0.062, 0.33, 0.182],
];

function storage(art, owner, box, title) {
  const names = [...art.ingredients]
    .filter(([, it]) => it.storage === owner)
    .map(([name]) => name);
  const [, , width, height] = pixels(box);
  const room = owner === "both" ? [width - 240, height] : [width, height - 40];
  const columns = columnsFor(names.length, ...room, 1.1);
  const rows = Math.ceil(names.length / columns) || 1;
  const style = {
    "grid-template": `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`,
    "font-size": `${Math.min(19, room[0] / columns / 5.5, room[1] / rows / 4)}px`,
  };
  const figures = names.map((name) =>
    html("figure", {}, art.itemPicture(name), html("figcaption", {}, art.name(name))),
  );
  return html(
    "div",
    { class: `place storage ${owner}`, "data-storage": owner, style: boxed(box) },
    html("h3", {}, title),
    html("div", { class: "shelf", style }, figures),
  );
}

function tickets(art, dishes) {
  return dishes.map((dish) =>
    html(
      "figure",
      { class: dish === "none" ? "ticket none" : "ticket" },
      dish !== "none" && [
        picture("-66 -40 132 82", art.dish(dish)),
        html("figcaption", {}, art.label(dish)),
      ],
    ),
  );
}

function row(art, items, numbered) {
  const figures = items.map((item, i) =>
    html(
      "figure",
      {},
      art.itemPicture(item),
      html("figcaption", {}, numbered && html("b", {}, `${i + 1} `), art.name(item)),
    ),
  );
  return html("div", { class: "row" }, figures);
}

export function kitchen(scene) {
  const art = new FoodPainter(scene);
  const places = scene.regions.map((region) => {
    const content = html("div", { class: "content" });
    const attributes = { class: "place", "data-region": region.name, style: boxed(region.box) };
    return {
      region,
      content,
      element: html("div", attributes, html("h3", {}, region.label), content),
    };
  });
  const shelves = Object.entries(scene.view.storage).map(([owner, box]) =>
    storage(art, owner, box, scene.say(`${owner}_storage`)),
  );

  function draw({ values, told }) {
    for (const { region, content, element } of places) {
      const items = region.aspects.map((name) => values.get(name));
      element.dataset.holds = items.filter((item) => item !== "empty").join(", ");
      element.classList.toggle(
        "hinted",
        region.aspects.some((name) => told.has(name)) ||
          (region.name === "orders" && told.has("working_on")),
      );
      redraw(content, items, () => (PLACES[region.name] ?? tickets)(art, items));
    }
  }

  function card(hint, values, aspects) {
    if (aspects.length === 1 && aspects[0].startsWith("recipe_")) {
      const dish = aspects[0].slice("recipe_".length);
      const title = html(
        "h4",
        {},
        html("span", {}, art.label(dish)),
        html("small", {}, scene.say("bottom_up")),
      );
      return [title, row(art, (hint.recipes ?? scene.view.recipes)[dish].stack, true)];
    }
    const place = scene.regions.find((each) => aspects.every((a) => each.aspects.includes(a)));
    if (aspects.length === 0 || !place || place.name === "orders") return null;
    const items = aspects.map((name) => values.get(name)).filter((item) => item !== "empty");
    const title = html("h4", {}, hint.text);
    if (items.length === 0) return [title, html("p", {}, scene.say("is_empty"))];
    if (place.name === "plate") return [title, html("p", {}, art.label(items[0]))];
    return [title, row(art, items, aspects.length > 1)];
  }

  const element = html(
    "div",
    { class: "kitchen" },
    shelves,
    places.map((place) => place.element),
  );
  const shows = (name) => scene.regions.some(({ aspects }) => aspects.includes(name));
  return { element, draw, card, shows, spots: SPOTS };
}
