// The kitchen's places with what they hold. Each takes a FoodPainter and its aspects' values.

import { dot, limb, line, moved, oval, picture, shape, slab } from "./strokes.js";

const TALL = "0 0 160 200";
const WIDE = "0 0 170 112";
const STEEL = "#b9c3cc";
const SKIN = "#e3ac84";

const held = (art, item, x, y, scale) =>
  item !== "empty" && moved(x, y, scale, art.item(item));

export const PLACES = {
  pot: (art, [item]) =>
    picture(TALL, [
      slab(18, 172, 124, 13, 5, "#4b515b"),
      [46, 69, 92, 115].map((x) => shape(`M${x} 172q-10-6 0-18q10 12 0 18z`, "#f7a13a")),
      limb("M18 112H7v12h11M142 112h11v12h-11", "#4b515b", 3),
      shape("M17 92V140Q17 160 42 160H118Q143 160 143 140V92z", STEEL),
      line("M29 122v16q0 9 10 10", "#eef3f7", 4),
      oval(80, 92, 63, 27, "#dfe6ec"),
      oval(80, 93, 56, 21, "#cfe8f2"),
      held(art, item, 80, 84, 1.15),
    ]),
  board: (art, [item]) =>
    picture(TALL, [
      shape(
        "M20 52H62V32Q62 20 80 20T98 32V52H140Q152 52 152 64V172Q152 184 140 184H20Q8 184 8 172V64Q8 52 20 52z",
        "#e9c795",
      ),
      oval(80, 35, 6, 6, "#fffaf1"),
      line("M22 68h40M96 72h42M20 140h26M108 136h30", "#d3aa70", 2),
      shape("M102 156H22Q34 174 66 173H102z", "#e6ebf0"),
      slab(102, 155, 38, 11, 4, "#5a4034"),
      held(art, item, 80, 106, 1.3),
    ]),
  stack: (art, items) =>
    picture(TALL, [
      slab(8, 182, 144, 14, 4, "#b9cb86"),
      line([...Array(11).keys()].map((i) => `M${20 + i * 12} 184v10`).join(""), "#8da35a"),
      items.map((item, i) => [
        line(`M14 ${162 - i * 35}h10M136 ${162 - i * 35}h10`, "#dccdb4", 2),
        held(art, item, 80, 162 - i * 35, 0.84),
      ]),
    ]),
  plate: (art, [dish]) =>
    picture(TALL, [
      oval(80, 122, 76, 50, "#ffffff"),
      line("M13 122a67 42 0 1 0 134 0a67 42 0 1 0-134 0", "#4c7fa8", 2.5),
      line("M32 123a48 28 0 1 0 96 0a48 28 0 1 0-96 0", "#dde3ea", 2),
      limb("M20 190L142 180M22 196L144 189", "#b5483a", 1.5),
      dish !== "empty" && moved(80, 110, 1, art.dish(dish)),
    ]),
  robot_hand: (art, [item]) =>
    picture(WIDE, [
      limb("M16 100L14 44 44 58", STEEL, 12),
      slab(2, 98, 34, 11, 3, "#4b515b"),
      oval(14, 44, 11, 11, "#7db4dc"),
      dot(14, 44, 3),
      limb("M56 42L72 18H122M56 74L72 96H122", "#6b7480", 5),
      slab(42, 36, 17, 44, 5, "#7db4dc"),
      held(art, item, 113, 60, 1),
    ]),
  human_hand: (art, [item]) =>
    picture(WIDE, [
      shape(
        "M146 72Q128 70 116 62Q102 54 96 59Q93 65 106 76Q70 84 24 70Q12 68 13 76Q16 84 50 98Q82 110 146 100z",
        SKIN,
      ),
      line("M28 78Q56 91 84 91", "#bd8359"),
      slab(142, 66, 25, 40, 4, "#5b9a78"),
      held(art, item, 58, 46, 1),
    ]),
};
