// The latest decision: its reason, and each option's value from the best down.

import { figure, html, words } from "../dom.js";

export function decision({ decision: { step, policy, hint, action, options, reason, unshown } }) {
  const kind = unshown ? "Advice, not shown" : hint === "offer" ? "Offer" : "Hint";
  const chosen = hint || "silence";
  const values = options.map(({ value }) => value).filter((value) => value !== null);
  const low = Math.min(...values);
  const span = Math.max(...values) - low;
  // Only differences mean anything, so the bars run from the worst option to the best.
  const width = (value) => (value === null ? 0 : span ? 4 + (96 * (value - low)) / span : 100);
  const rows = [...options]
    .sort((a, b) => (b.value ?? low - 1) - (a.value ?? low - 1))
    .map(({ name, value }) =>
      html(
        "li",
        { class: name === chosen ? "chosen" : "" },
        html("span", { class: "name" }, words(name)),
        html("span", { class: "bar" }, html("i", { style: { width: `${width(value)}%` } })),
        html("span", { class: "value" }, figure(value)),
      ),
    );
  const verdict = hint ? `${kind}: ${words(action || hint)}` : "Silence";
  return {
    note: `policy ${policy} · step ${step}`,
    body: [
      html(
        "p",
        { class: "reason" },
        html("b", { class: hint && !unshown ? "hint" : "" }, `${verdict}. `),
        reason,
      ),
      html("ul", {}, rows),
    ],
  };
}
