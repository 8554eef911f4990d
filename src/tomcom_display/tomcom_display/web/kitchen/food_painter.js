// Drawings of a kitchen's items, such as "cut salmon", and of its finished dishes.

import { svg, words } from "../dom.js";
import { food, grains } from "./foods.js";
import { dot, light, line, mix, moved, oval, picture, shape, slab } from "./strokes.js";

const STEAM = "M-14-21q-5-4 0-8t0-8M0-24q-5-4 0-8t0-8M14-21q-5-4 0-8t0-8";
const GRILL = "M-10 1l-4 11M1 1l-4 11M12 0l-4 11";
const RICE = "#fbf8f0";

export class FoodPainter {
  #scene;

  constructor(scene) {
    const { ingredients, dishes } = scene.view;
    this.#scene = scene;
    this.ingredients = new Map(Object.entries(ingredients));
    this.dishes = new Map(Object.entries(dishes));
  }

  #parse(item) {
    const [, form = "raw", name] = /^(?:(cooked|cut|shaped) )?(.*)$/s.exec(item);
    const { picture: kind, colour } = this.ingredients.get(name);
    const alike = [...this.ingredients].filter(([, other]) => other.picture === kind);
    return { form, name, kind, colour, twin: alike.findIndex(([other]) => other === name) };
  }

  /** The task's own picture of an item or a dish, if it has one. */
  #own(name, width) {
    const href = this.#scene.address(name);
    return href && svg("image", { href, x: -width / 2, y: -38, width, height: 70 });
  }

  name(item) {
    return this.#scene.label(item, "human_hand");
  }

  item(item) {
    return this.#own(item, 96) ?? this.#drawn(item);
  }

  /** Around the origin, within 96 by 80. */
  #drawn(item) {
    const { form, name, kind, colour, twin } = this.#parse(item);
    const { whole, slice, cooked, grill = GRILL } = food(kind);
    const browned = mix(colour, "#a8672a", 0.35);
    switch (form) {
      case "cooked":
        return [
          cooked?.(colour) ?? [whole(browned, twin, name), line(grill, "#4a2a14", 2.5)],
          line(STEAM, "#8fa3b0", 2.4),
        ];
      case "cut":
        return [-26, 0, 26].map((x) => moved(x, 0, 1, slice(colour, twin)));
      case "shaped":
        return [
          slab(-38, -16, 76, 36, 16, cooked ? light(colour) : browned),
          cooked
            ? grains(colour, [
                [-28, 2],
                [-18, -7],
                [-14, 10],
                [-4, 0],
                [4, -8],
                [8, 11],
                [16, 1],
                [25, 6],
              ])
            : [oval(0, 2, 25, 14, RICE), moved(0, 2, 0.44, whole(colour, twin, name))],
        ];
      default:
        return whole(colour, twin, name);
    }
  }

  itemPicture(item) {
    const label = this.name(item);
    return picture("-50 -42 100 74", this.item(item), { role: "img", "aria-label": label });
  }

  label(dish) {
    const own = this.#scene.label(dish, "plate");
    return (own === words(dish) && this.dishes.get(dish).label) || own;
  }

  dish(dish) {
    return this.#own(dish, 130) ?? this.#drawnDish(dish);
  }

  /** Around the origin, within 130 by 80. It shows colours, but neither forms nor their order. */
  #drawnDish(dish) {
    const { picture: kind, wraps, fillings, colours } = this.dishes.get(dish);
    const [wrap] = wraps;
    if (kind === "nigiri")
      return [
        moved(16, -12, 0.9, nigiri(fillings, wrap)),
        moved(-14, 10, 1, nigiri(fillings, wrap)),
      ];
    if (kind === "roll")
      return [
        [0, -16],
        [-30, 6],
        [30, 6],
      ].map(([x, y]) => moved(x, y, 1, roll(fillings, wrap)));
    return bowl(colours);
  }
}

function nigiri([colour = RICE, ...rest], wrap) {
  return [
    slab(-36, -6, 72, 28, 13, RICE),
    grains(RICE, [
      [-26, 13],
      [-15, 16],
      [12, 15],
      [23, 12],
    ]),
    shape("M-43 6Q-40-17 0-18Q40-17 43 6Q22-1 0 0Q-22-1-43 6z", colour),
    line("M-26-10l7 8M-12-14l7 10M4-14l7 10M19-12l7 10", light(colour), 2),
    wrap && slab(-7, -19, 14, 42, 2, wrap),
    rest.map((topping, i) => oval(-18 + 12 * i, -18, 6, 4, topping)),
  ];
}

function roll(fillings, wrap = RICE) {
  const spread = fillings.length > 1 ? 14 / (fillings.length - 1) : 0;
  return [
    shape("M-27-6V14A27 16 0 0 0 27 14V-6z", wrap),
    oval(0, -6, 27, 17, wrap),
    oval(0, -6, 23.5, 14, RICE),
    fillings.map((colour, i) => oval(spread ? i * spread - 7 : 0, -6, spread ? 8 : 11, 7, colour)),
  ];
}

function bowl(colours) {
  return [
    colours.map((colour, i) =>
      oval((i - (colours.length - 1) / 2) * 17, -6 - (i % 2) * 6, 18, 16, colour),
    ),
    shape("M-54-2H54Q50 34 0 34Q-50 34-54-2z", "#4c7fa8"),
    [-24, 0, 24].map((x) => dot(x, 14, 3, RICE)),
  ];
}
