// The false beliefs that the task file does not list, each with what would list it.

import { html, put } from "../dom.js";

/** It sits above the beliefs, and is drawn apart from them so that an open entry stays open. */
export function variants(beliefs) {
  const list = html("div", { id: "variants", hidden: true });
  beliefs.before(list);

  function entry({ words, addition, chance }, open) {
    return html(
      "details",
      { open, "data-words": words },
      html("summary", {}, words, " ", html("b", {}, `${Math.round(chance * 100)}%`)),
      html("pre", {}, addition),
    );
  }

  return function draw(found) {
    const open = [...list.querySelectorAll("details[open]")].map((each) => each.dataset.words);
    list.hidden = found.length === 0;
    put(
      list,
      html("h3", {}, "Not in the task file"),
      found.map((each) => entry(each, open.includes(each.words))),
    );
  };
}
