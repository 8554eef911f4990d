// Marks on the observer's copy of the screen: the gaze with its trail, and attention per region.

import { boxed, figure, html, put, svg } from "../dom.js";
import { HEIGHT, WIDTH } from "../screen/stage.js";

export const TRAIL_SECONDS = 1.5;
export const GAP_SECONDS = 0.7; // without a sample, after which there is no data

const ON_SCREEN = "with seconds per region";

/** A sample's `at` is in shares of the stage, or null if it is unknown. */
function gazePlace({ at, board }) {
  if (!at || at.includes(null)) return "unknown";
  if (board) return `on the ${board} board`;
  return at.every((share) => share >= 0 && share <= 1) ? ON_SCREEN : "off the screen";
}

export function gazeMarks(overlay, note) {
  const regions = html("div");
  const trail = svg("polyline", { class: "trail" });
  const point = svg("circle", { class: "point", r: 30, visibility: "hidden" });
  put(overlay, regions, svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, trail, point));
  let recent = [];
  let stale;

  /** The trail goes back to where her gaze came onto the screen. */
  function show(samples) {
    const start = samples.findLastIndex((sample) => gazePlace(sample) !== ON_SCREEN) + 1;
    const points = samples.slice(start).map(({ at: [x, y] }) => [x * WIDTH, y * HEIGHT]);
    trail.setAttribute("points", points.join(" "));
    point.setAttribute("visibility", points.length ? "visible" : "hidden");
    if (points.length) point.setAttribute("transform", `translate(${points.at(-1)})`);
    const words = samples.length ? gazePlace(samples.at(-1)) : "no data";
    if (note.textContent !== words) put(note, words);
  }

  function addSample({ known, x, y, board }) {
    const time = performance.now() / 1000;
    recent = recent.filter((sample) => time - sample.time < TRAIL_SECONDS);
    recent.push({ time, at: known ? [x, y] : null, board });
    show(recent);
    clearTimeout(stale);
    stale = setTimeout(() => show((recent = [])), 1000 * GAP_SECONDS);
  }

  function attention({ scene, attention: { seconds = [] } = {} }) {
    const most = Math.max(1, ...seconds);
    const marks = scene.regions.map(({ name, box }, i) => {
      const style = { ...boxed(box), "--share": seconds[i] / most };
      const label = html("b", {}, `${figure(seconds[i], 1)} s`);
      return (
        seconds[i] >= 0.05 &&
        html("div", { class: "attention", "data-attention": name, style }, label)
      );
    });
    put(regions, marks);
  }

  show([]);
  return { show, addSample, attention };
}
