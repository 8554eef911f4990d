// The recent steps and hints, the newest first.

import { figure, html, words } from "../dom.js";

const because = ({ kind, aspect, value }) =>
  ({
    belief: `believed ${aspect}: ${value}`,
    guess: `a guess: did not know ${aspect}`,
    slip: "a slip",
    unlisted: value === "something else" ? null : `an unlisted belief: ${value}`,
  })[kind] ?? "an unlisted belief";

export function steps({ steps: { recent, errors } }) {
  const rows = recent
    .toReversed()
    .map(({ step, actor, label, loss, check, cause, remark, outcome }) =>
      html(
        "li",
        { class: loss > 0 ? "error" : "" },
        html("span", { class: "number" }, step),
        html("span", { class: `actor ${actor}` }, actor === "human" ? "person" : actor),
        html("span", { class: "action" }, label, outcome && ` → ${words(outcome)}`),
        loss > 0 &&
          html(
            "b",
            { class: "bad", title: "An error, and the reward that it gave up" },
            `✕ ${figure(-loss, Number.isInteger(loss) ? 0 : 1)}`,
          ),
        check &&
          html("b", { class: "check", title: "No error: right on what she could know" }, "check"),
        cause && html("span", { class: "cause quiet" }, because(cause)),
        remark && html("span", { class: "cause quiet" }, remark),
      ),
    );
  return { note: errors === 1 ? "1 error" : `${errors} errors`, body: html("ol", {}, rows) };
}

export function hintLog({ log }) {
  return { note: "and why they came", body: html("ol", {}, log.toReversed().map(hintRow)) };
}

function hintRow(hint) {
  const { step, name, text, source, why, fate = "waiting", speech, answer } = hint;
  const spoken = { start: "speaking", said: fate === "shown" ? "shown and said" : "said" }[speech];
  const trouble = hint.why_dropped ?? (hint.why_cut && `Not said to its end. ${hint.why_cut}`);
  return html(
    "li",
    { class: fate },
    html(
      "p",
      { class: "head" },
      html("b", { class: "name", title: text }, words(name)),
      html("span", { class: "quiet" }, `${source}, step ${step}`),
      html("span", { class: "tag" }, answer ?? spoken ?? fate),
    ),
    why && html("p", {}, why),
    trouble && html("p", { class: "bad" }, trouble),
  );
}
