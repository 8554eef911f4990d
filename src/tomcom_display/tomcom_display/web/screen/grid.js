// A grid's map. The participant's shows what she has sensed or is being told; the observer's, all.

import { boxed, html, put, svg } from "../dom.js";

const TURNS = { N: 0, E: 90, S: 180, W: 270 };
const SIDES = ["-10 0", "0 -10", "10 0"]; // where her left, ahead and right are drawn

const tile = (kind) => svg("rect", { class: kind, x: -5, y: -5, width: 10, height: 10 });
const mark = (text, size, y) => svg("text", { "font-size": size, y }, text);

function walker(heading, kind = "") {
  const arrow = svg("path", {
    d: "M0-2.4L1.9 1.8 0 .9-1.9 1.8z",
    transform: `rotate(${TURNS[heading] ?? 0})`,
  });
  return svg(
    "g",
    { class: `walker ${kind}` },
    svg("circle", { r: 3.5 }),
    heading ? arrow : svg("circle", { class: "dot", r: 1.2 }),
  );
}

function door(value, say) {
  return [tile(`door ${value}`), value === "unknown" && mark(say("unknown"), 4.5, 1.6)];
}

function goal(name, kind, text = name) {
  const flag = svg("path", { d: "M-1.6 1.6V-3.6L2.8-2.1-1.6-.5" });
  return svg(
    "g",
    { class: `goal ${kind}`, "data-goal": name },
    tile(""),
    flag,
    mark(kind === "maybe" ? `${text}?` : text, 2.2, 4),
  );
}

function legend(hasDoors, say) {
  const row = (picture, word) =>
    html("li", {}, svg("svg", { viewBox: "-5 -5 10 10" }, picture), say(word));
  return html(
    "ul",
    { class: "legend" },
    row(walker("N"), "you"),
    row(goal("", "maybe"), "maybe_goal"),
    row(goal("", "true"), "goal"),
    hasDoors && [
      row(door("unknown", say), "door_unseen"),
      row(door("open"), "door_open"),
      row(door("closed"), "door_closed"),
    ],
  );
}

export function grid({ view, say, label }) {
  const { rows } = view;
  const at = ([x, y], content, attributes = {}) =>
    svg(
      "g",
      { transform: `translate(${x * 10 + 5} ${(rows.length - y) * 10 - 5})`, ...attributes },
      content,
    );
  const floor = rows.flatMap((row, i) =>
    [...row].map((cell, x) => cell === "." && at([x, rows.length - 1 - i], tile("floor"))),
  );
  const [width, height] = [rows[0].length * 10 + 3, rows.length * 10 + 3];
  const things = svg("g");
  const map = svg(
    "svg",
    { viewBox: `-1.5 -1.5 ${width} ${height}`, style: boxed([0.01, 0.075, 0.68, 0.725]) },
    svg("rect", { class: "ground", x: -1.5, y: -1.5, width, height, rx: 2 }),
    floor,
    things,
  );
  const around = html("div", { class: "around" });
  const doors = Object.entries(view.doors);
  const side = html(
    "div",
    { class: "place aside", style: boxed([0.7, 0.075, 0.29, 0.36]) },
    around,
    legend(doors.length > 0, say),
  );

  /** The cells ahead, left and right, as she who turns senses them. */
  function surroundings(free) {
    const cells = SIDES.map((side, i) =>
      svg("g", { transform: `translate(${side})` }, tile(free[i] ? "floor" : "wall")),
    );
    return [
      html("h3", {}, say("around_you")),
      svg("svg", { viewBox: "-15 -15 30 20" }, cells, tile("floor"), walker("N")),
    ];
  }

  function draw({ values, told, sight }) {
    const plain = (name) => values.has(name);
    const ring = (name) => told.has(name) && tile("told");
    const seenDoors = new Map(Object.entries(sight.doors));
    const seenGoals = new Map(Object.entries(sight.goals));
    const left = Object.keys(view.goals).filter((name) => seenGoals.get(name) !== false);
    const found = left.length === 1 ? left[0] : left.find((name) => seenGoals.get(name));
    const target = values.get("goal") ?? found;
    const poses = plain("pose") ? [values.get("pose")] : sight.poses;
    put(
      things,
      doors.map(([name, cell]) => {
        const value = plain(name) ? values.get(name) : (seenDoors.get(name) ?? "unknown");
        return at(cell, [door(value, say), doors.length === 1 && ring(name)], { "data-door": name });
      }),
      Object.entries(view.goals).map(([name, cell]) => {
        const kind =
          target !== undefined || !left.includes(name) ? String(name === target) : "maybe";
        return at(cell, [goal(name, kind, label(name, "goal")), kind === "true" && ring("goal")]);
      }),
      poses.map((pose) => {
        const [x, y, heading] = pose.split(" ");
        return at([x, y], [ring("pose"), walker(heading, poses.length > 1 ? "maybe" : "")], {
          "data-pose": pose,
        });
      }),
    );
    put(
      around,
      sight.around.length > 0 && surroundings(sight.around),
      poses.length > 1 && html("p", {}, say("places", { count: poses.length })),
    );
  }

  return {
    element: html("div", { class: "grid" }, map, side),
    draw,
    shows: () => true,
    spots: [[0.7, 0.455, 0.29, 0.345]],
  };
}
