// The three views. Her edges are solid and the robot's dashed; each bears its button's symbol.

import { svg } from "../dom.js";
import { symbol } from "../screen/buttons.js";

const [WIDTH, HEIGHT] = [1400, 480];
const MIDDLE = HEIGHT / 2;
const RADIUS = 38;
const OWNERS = { human: "you", robot: "robot" };

const canvas = (...parts) => svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, parts);
const text = ([x, y], words, kind) => svg("text", { x, y, class: kind }, words);

/** An exit reads `robot red a blue b`: its owner, then each colour and the lane that it takes. */
function exitOf(values, node) {
  const [owner, ...rest] = values.get(`exit ${node}`).split(" ");
  const edges = [];
  while (rest.length) edges.push({ colour: rest.shift(), lane: rest.shift() });
  return { owner, edges };
}

function badge([x, y], light, size = 44) {
  const mark = symbol(light);
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  for (const [name, value] of Object.entries(box)) mark.setAttribute(name, value);
  mark.removeAttribute("class");
  return [svg("circle", { cx: x, cy: y, r: size * 0.72, class: "badge" }), mark];
}

function edge([x1, y1], [x2, y2], owner, light) {
  // Off the middle, where two edges may cross.
  const share = y1 === y2 || [y1, y2].includes(MIDDLE) ? 0.5 : 0.33;
  const line = svg("line", { x1, y1, x2, y2, class: owner, stroke: light.colour });
  const at = [x1 + share * (x2 - x1), y1 + share * (y2 - y1)];
  return svg("g", { "data-edge": `${owner} ${light.action}` }, line, badge(at, light));
}

function dot(say, at, owner, here) {
  const circle = svg("circle", { cx: at[0], cy: at[1], r: RADIUS });
  const label = text(at, say(OWNERS[owner] ?? "end"));
  return svg("g", { class: `node ${owner} ${here ? "here" : ""}` }, circle, label);
}

export function graphPicture({ say, values, lights, length, marked }) {
  const place = (layer, lane) => [
    60 + (layer * (WIDTH - 120)) / length,
    layer % length ? MIDDLE + (lane === "a" ? -160 : 160) : MIDDLE,
  ];
  const [lines, dots] = [[], [dot(say, place(length), "end")]];
  let lanes = new Set([""]);
  for (let layer = 0; layer < length; layer++) {
    const reached = new Set();
    for (const from of lanes) {
      const node = layer ? `${layer}${from}` : "start";
      const { owner, edges } = exitOf(values, node);
      const here = marked && node === values.get("node");
      const move = here && owner === "robot" && values.get("move");
      dots.push(dot(say, place(layer, from), owner, here));
      for (const { colour, lane } of edges) {
        reached.add(lane);
        lines.push(edge(place(layer, from), place(layer + 1, lane), owner, lights.get(colour)));
        lines.at(-1).classList.toggle("untaken", Boolean(move) && move !== colour);
      }
    }
    lanes = reached;
  }
  return canvas(lines, dots);
}

export function nodePicture({ say, values, lights }) {
  const node = values.get("node");
  const { owner, edges } = exitOf(values, node);
  const [who, colour] = values.get("last").split(" ");
  const [from, here] = [250, 700].map((x) => [x, MIDDLE]);
  const to = (lane) => [1150, MIDDLE + (lane === "a" ? -150 : 150) * (edges.length - 1)];
  const row = node.endsWith("a") ? "upper_row" : "lower_row";
  const where = node === "start" ? say("start") : say(row, { count: parseInt(node) });
  return canvas(
    colour && [edge(from, here, who, lights.get(colour)), dot(say, from, who)],
    edges.map((next) => edge(here, to(next.lane), owner, lights.get(next.colour))),
    dot(say, here, owner, true),
    text([here[0], MIDDLE + 110], where, "caption"),
  );
}

export function robotPicture({ say, values, lights }) {
  const light = lights.get(values.get("move"));
  if (!light) return canvas(text([WIDTH / 2, MIDDLE], say("robot_waits"), "caption"));
  return canvas(
    badge([WIDTH / 2, MIDDLE - 40], light, 150),
    text([WIDTH / 2, MIDDLE + 130], say("robot_presses", { action: light.label }), "caption"),
  );
}

export function readyPicture({ say, lights }) {
  const light = lights.get("view_graph");
  return canvas(text([WIDTH / 2, MIDDLE], say("begin", { action: light.label }), "caption"));
}
