// Expected loss against its limit, and surprise, with one point for each evidence.

import { figure, html, svg } from "../dom.js";

const FEWEST_POINTS = 15;

/** Stretched to its room; so the labels are HTML, which keeps its shape. */
function chart(kind, title, value, top, marks, label) {
  return html(
    "div",
    { class: `chart ${kind}` },
    html("p", {}, html("span", {}, title), html("b", {}, figure(value))),
    html(
      "div",
      { class: "plot" },
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, marks),
      html("span", { class: "top" }, figure(top, 1)),
      label,
    ),
  );
}

function verdict({ aware, explained }) {
  if (!explained) return html("b", { class: "bad unexplained" }, "cannot explain what she does");
  return html("b", { class: aware ? "good" : "bad" }, aware ? "aware" : "not aware");
}

export function awareness({ awareness: points, belief, settings: { awareness_limit: limit, inference } }) {
  const last = points.at(-1);
  const pitch = 100 / Math.max(points.length, FEWEST_POINTS);
  const x = (i) => (i + 0.5) * pitch;

  const topLoss = Math.max(limit * 2, 0.1, ...points.map(({ loss }) => loss));
  const y = (loss) => 100 - (98 * loss) / topLoss;
  const curve = points.map(({ loss }, i) => `${x(i)},${y(loss)}`).join(" ");
  const losses = [
    points.map(
      ({ aware }, i) =>
        !aware && svg("rect", { class: "unaware", x: i * pitch, width: pitch, height: 100 }),
    ),
    svg("polygon", { points: `${x(0)},100 ${curve} ${x(points.length - 1)},100` }),
    svg("polyline", { points: curve }),
    svg("line", { x2: 100, y1: y(limit), y2: y(limit) }),
  ];
  const label = html(
    "span",
    { class: "limit", style: { bottom: `${100 - y(limit)}%` } },
    `limit ${figure(limit, 1)}`,
  );

  const topSurprise = Math.max(3, ...points.map(({ surprise }) => surprise));
  const bars = points.map(({ surprise }, i) => {
    const height = (100 * Math.max(0, surprise)) / topSurprise;
    return svg("rect", { x: (i + 0.15) * pitch, width: pitch * 0.7, y: 100 - height, height });
  });
  return {
    note: belief?.length === 0 && !inference ? "no belief came" : verdict(last),
    body: [
      chart("loss", "expected loss", last.loss, topLoss, losses, label),
      chart("surprise", "surprise, nats", last.surprise, topSurprise, bars),
    ],
  };
}
