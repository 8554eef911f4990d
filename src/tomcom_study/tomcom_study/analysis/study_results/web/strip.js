// The whole run at a glance: errors, hints, the planner's advice, expected loss and lost gaze.

import { html, svg } from "./dom.js";
import { GAP_SECONDS } from "./observer/gaze.js";

function blindSpans(gaze, end) {
  const times = [0, ...gaze.filter(({ at }) => at).map(({ time }) => time), end];
  return times.slice(1).flatMap((to, i) => (to - times[i] > GAP_SECONDS ? [[times[i], to]] : []));
}

export function strip({ moments, gaze, end }) {
  const ticks = (key) =>
    moments.map(({ time, ...is }) => is[key] && svg("line", { x1: time, x2: time, y2: 1 }));
  const losses = moments.filter(({ loss }) => loss != null);
  const top = losses.reduce((most, { loss }) => Math.max(most, loss), 0.1);
  const points = losses.map(({ time, loss }) => `${time},${1 - loss / top}`).join(" ");
  const blind = blindSpans(gaze, end).map(([x, to]) => svg("rect", { x, width: to - x, height: 1 }));
  const lanes = [
    ["error", "errors", ticks("error")],
    ["hint", "hints shown", ticks("hint")],
    ["advice", "policy would hint", ticks("advice")],
    ["loss", "expected loss", svg("polyline", { points })],
    ["blind", "no gaze", blind],
  ];
  return lanes.map(([name, label, marks]) => [
    html("span", { class: "quiet" }, label),
    svg("svg", { class: name, viewBox: `0 0 ${end} 1`, preserveAspectRatio: "none" }, marks),
  ]);
}
