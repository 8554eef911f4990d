// What she is inferred to believe, against the truth.

import { html, words } from "../dom.js";

const NAMED = 0.055;
const UNKNOWN = "?"; // believing it is not knowing, which is no false belief
const ORDER = ["false", "unknown", "unclear", "right"];

const percent = (chance) => `${Math.round(chance * 100)}%`;

function row(aspect, label) {
  const values = aspect.likeliest.filter(([, chance], i) => i === 0 || chance >= NAMED);
  const side = (value) => (value === aspect.truth ? "true" : value === UNKNOWN ? "blank" : "other");
  const name = (value) => (side(value) === "blank" ? "does not know" : words(value));
  const bar = values.map(([value, chance]) =>
    html("i", { class: side(value), style: { width: percent(chance) } }),
  );
  const named = values.map(([value, chance]) =>
    html("span", { class: side(value) }, name(value), " ", html("b", {}, percent(chance))),
  );
  return html(
    "li",
    { class: `${aspect.verdict} ${aspect.matters ? "" : "idle"}`, "data-aspect": aspect.name },
    html("span", { class: "name", title: label }, label),
    html("span", { class: "values" }, named),
    html("span", { class: "truth", title: aspect.truth }, `truth: ${words(aspect.truth)}`),
    html("span", { class: "bar" }, bar),
  );
}

export function beliefs({ scene, belief }) {
  const labels = new Map(scene.aspects.map(({ name, label }) => [name, label]));
  const aspects = belief.toSorted(
    (a, b) => b.matters - a.matters || ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict),
  );
  const count = (kind) => aspects.filter((aspect) => aspect.verdict === kind).length;
  const list = (matters) =>
    html(
      "ul",
      {},
      aspects.filter((a) => a.matters === matters).map((a) => row(a, labels.get(a.name) ?? a.name)),
    );
  return {
    note: [
      html("b", { class: count("false") ? "bad" : "" }, `${count("false")} false`),
      count("unknown") > 0 && ` · ${count("unknown")} not known`,
      ` · ${count("unclear")} unclear · ${count("right")} right`,
    ],
    body: [
      list(true),
      aspects.some((a) => !a.matters) && [html("h3", {}, "Does not matter now"), list(false)],
    ],
  };
}
