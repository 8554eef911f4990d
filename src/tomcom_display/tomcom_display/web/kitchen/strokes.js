// Strokes for the kitchen's drawings. Shapes take their outline from the picture around them.

import { svg } from "../dom.js";

export const INK = "#47352b";

export const shape = (d, fill) => svg("path", { d, fill });
export const patch = (d, fill) => svg("path", { d, fill, stroke: "none" });
export const line = (d, stroke = INK, width = 1.6) =>
  svg("path", { d, stroke, "stroke-width": width, fill: "none" });
export const oval = (cx, cy, rx, ry, fill) => svg("ellipse", { cx, cy, rx, ry, fill });
export const dot = (cx, cy, r, fill = INK) => svg("circle", { cx, cy, r, fill, stroke: "none" });
export const slab = (x, y, width, height, rx, fill) =>
  svg("rect", { x, y, width, height, rx, fill });
export const limb = (d, colour, width) => [line(d, INK, width + 3.2), line(d, colour, width)];

export function moved(x, y, scale, content, turn = 0) {
  return svg("g", { transform: `translate(${x} ${y}) scale(${scale}) rotate(${turn})` }, content);
}

export function picture(viewBox, content, attributes = {}) {
  const pen = {
    stroke: INK,
    "stroke-width": 1.6,
    "stroke-linejoin": "round",
    "stroke-linecap": "round",
  };
  return svg("svg", { viewBox, ...pen, ...attributes }, content);
}

/** Two "#rrggbb" colours, with this share of the second. */
export function mix(first, second, share) {
  const part = (colour, i) => parseInt(colour.slice(i, i + 2), 16);
  const parts = [1, 3, 5].map((i) =>
    Math.round(part(first, i) * (1 - share) + part(second, i) * share),
  );
  return `#${parts.map((p) => p.toString(16).padStart(2, "0")).join("")}`;
}

export const light = (colour, share = 0.55) => mix(colour, "#ffffff", share);
export const dark = (colour, share = 0.25) => mix(colour, "#2a1408", share);
