// How each kind of ingredient looks, whole and as one slice. All are drawn around the origin:
// a whole one within 96 by 56, a slice within 28 by 44. `twin` counts those with the same picture.

import { svg } from "../dom.js";
import { dark, dot, light, limb, line, moved, oval, patch, shape, slab } from "./strokes.js";

export function grains(colour, spots) {
  return spots.map(([x, y], i) =>
    line(`M${x} ${y}l3.5 ${i % 2 ? 1.5 : -1.5}`, dark(colour, 0.22), 1.8),
  );
}

const rice = {
  whole: (c) => [
    shape("M-20-14Q0-38 20-14z", c),
    grains(c, [
      [-9, -19],
      [-1, -22],
      [5, -18],
    ]),
    shape("M-21-10Q-33 14-25 26H25Q33 14 21-10z", "#d2ae78"),
    slab(-25, -15, 50, 9, 4.5, "#e2c494"),
    oval(0, 10, 12, 9, c),
    grains(c, [
      [-7, 10],
      [0, 7],
      [1, 13],
    ]),
  ],
  cooked: (c) => [
    shape("M-34 22Q-44 12-32 5Q-33-8-19-7Q-13-20 0-14Q13-20 19-7Q33-8 32 5Q44 12 34 22z", light(c)),
    grains(c, [
      [-26, 13],
      [-17, 3],
      [-9, 14],
      [-5, -5],
      [3, 5],
      [10, 15],
      [12, -3],
      [22, 9],
    ]),
  ],
  slice: (c) => [
    shape("M-12 16Q-15-12 0-14Q15-12 12 16z", c),
    grains(c, [
      [-6, 8],
      [-2, -4],
      [2, 4],
    ]),
  ],
};

const sheet = {
  whole: (c) => [
    shape("M-30-18H44L30 20H-44z", c),
    line("M-28-9H35M-31 1H31M-35 11H27", light(c, 0.2)),
  ],
  slice: (c) => [shape("M-4-20H12L4 20H-12z", c), line("M3-14L-3 14", light(c, 0.2))],
};

// Look-alike fish differ in their markings, which survive cooking and cutting.
const SPOTS = [
  [-14, -8],
  [-5, -11],
  [4, -7],
  [13, -6],
  [-7, -2],
  [2, 1],
  [11, 2],
  [20, -1],
];
const fish = {
  whole: (c, twin) => [
    shape("M26 0L46-17Q40 0 46 17z", dark(c, 0.15)),
    shape("M-12-16L2-27 12-12zM0 15L10 24 14 11z", dark(c, 0.15)),
    shape("M-46 1Q-30-19-4-18Q18-16 32 0Q18 17-4 18Q-30 19-46 1z", c),
    patch("M-40 6Q-5 9 27 4Q15 16-4 17Q-27 17-40 6z", light(c)),
    line("M-25-11Q-19 0-25 12"),
    dot(-34, -3, 2.3),
    [
      line("M-15-3Q5-8 24-1", dark(c), 2),
      line("M-12-12q4 7 1 14M-2-13q4 7 1 15M8-11q4 6 1 13M17-7q3 4 1 8", light(c, 0.6)),
      SPOTS.map(([x, y]) => dot(x, y, 1.3, dark(c, 0.4))),
    ][twin % 3],
  ],
  slice: (c, twin) => [
    shape("M-5-20H13Q15-20 14-16L7 18Q6 20 4 20H-13Q-15 20-14 16L-8-17z", c),
    [
      line("M3-14L-3 14", dark(c, 0.15), 2),
      line("M-6-13l15 5M-8-3l15 5M-10 7l15 5", light(c, 0.65), 2),
      [
        [0, -13],
        [7, -9],
        [-3, -4],
        [4, 2],
        [-7, 8],
        [0, 13],
      ].map(([x, y]) => dot(x, y, 1.4, dark(c, 0.35))),
    ][twin % 3],
  ],
};

const shrimp = {
  grill: "M-12-19l-3 11M3-19l-3 11M17-15l-5 9",
  whole: (c) => [
    line("M-30-10Q-48-4-42 16M-30-12Q-42-24-47-16", dark(c, 0.35), 1.3),
    line("M-16-2l-4 9M-8-2l-2 9M0-2v8", dark(c, 0.35)),
    shape("M4 17L-14 11-9 19-14 27z", dark(c, 0.15)),
    shape("M-37-10Q-14-28 12-22Q38-15 34 8Q29 26 3 23V13Q17 13 17 3Q15-4 2-3Q-22 1-37-10z", c),
    line(
      "M-8-22q4 9 0 19M7-22q2 10-2 18M22-17q-2 10-8 15M33-2q-8 5-15 5M28 17q-7-2-13-7",
      light(c, 0.7),
      2.2,
    ),
    dot(-24, -12, 2.2),
  ],
  slice: (c) => [
    limb("M-6-13Q12-15 8 3Q6 15-6 13", c, 9),
    line("M2-16l-2 8M12-2H4M5 15l-3-7", light(c, 0.75), 2),
  ],
};

const crab = {
  whole: (c) => [
    [1, -1].map((s) => [
      limb(
        `M${20 * s} 8l${16 * s} 0 ${6 * s} 8M${18 * s} 13l${12 * s} 4 ${3 * s} 8M${18 * s} 0l${13 * s}-8`,
        c,
        3,
      ),
      shape(
        `M${31 * s}-6q${-13 * s}-8 ${-5 * s}-20l${6 * s} 9 ${5 * s}-10q${11 * s} 13 ${-6 * s} 21z`,
        c,
      ),
      line(`M${7 * s}-6v-7`),
      dot(7 * s, -14, 2.8),
    ]),
    oval(0, 7, 25, 16, c),
    line("M-13 1Q0-6 13 1", light(c, 0.45), 2.5),
  ],
  slice: (c) => [shape("M-5-20H12L5 20H-12z", "#fff6ec"), shape("M-5-20H4L-3 20H-12z", c)],
};

const cucumber = {
  whole: (c) => [
    line("M40-13l6-4", dark(c, 0.4), 3),
    limb("M-35 7Q0 14 33-8", c, 20),
    line("M-34 3Q-2 8 29-11M-28 12Q4 15 33-3", light(c, 0.35), 2),
  ],
  slice: (c) => [
    oval(0, 0, 14, 18, c),
    patch("M-11 0a11 15 0 1 0 22 0a11 15 0 1 0-22 0", light(c, 0.7)),
    [
      [0, -7],
      [4, -2],
      [3, 5],
      [-3, 5],
      [-4, -2],
    ].map(([x, y]) => dot(x, y, 1.4, light(c, 0.1))),
  ],
};

const PEAR = "M-34 0Q-34-13-18-14Q-8-15 0-21Q30-30 34 0Q30 30 0 21Q-8 15-18 14Q-34 13-34 0z";
const avocado = {
  whole: (c) => [
    shape(PEAR, dark(c, 0.5)),
    moved(0, 0, 0.87, patch(PEAR, c)),
    moved(2, 0, 0.68, patch(PEAR, light(c, 0.5))),
    oval(10, 0, 11, 10.5, "#8a5530"),
  ],
  slice: (c) => [
    shape("M-7-21Q28 0-7 21Q3 0-7-21z", light(c, 0.35)),
    line("M-5-19Q25 0-5 19", dark(c, 0.3), 2.5),
  ],
};

const other = {
  grill: "M-8 12l-3 7M2 12l-3 7M12 12l-3 7",
  whole: (c, twin, name) => [
    shape("M-30 4Q-32-22-2-22Q30-24 31 2Q32 23 0 23Q-28 24-30 4z", c),
    line("M-21-5Q-18-14-8-15", light(c), 3),
    initials(name),
  ],
  slice: (c) => [oval(0, 0, 13, 19, c), line("M-5-6Q-4-11 0-12", light(c), 2.5)],
};

function initials(name) {
  const pen = {
    "text-anchor": "middle",
    "font-size": 18,
    "font-weight": 700,
    "paint-order": "stroke",
  };
  return svg(
    "text",
    { y: 8, fill: "#fff", "stroke-width": 3.5, ...pen },
    [...name].slice(0, 2).join(""),
  );
}

const FOODS = new Map(Object.entries({ rice, sheet, fish, shrimp, crab, cucumber, avocado }));

export const food = (picture) => FOODS.get(picture) ?? other;
