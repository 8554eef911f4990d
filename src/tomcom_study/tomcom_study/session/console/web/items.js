// The four kinds of question. Each calls `answer` with a value, and shows one with `set`.

import { html } from "/web/dom.js";

function choice(item, answer) {
  const inputs = item.choices.map(([value]) => {
    const input = html("input", { type: "radio", name: item.id, value });
    input.addEventListener("change", () => answer(value));
    return input;
  });
  const labels = item.choices.map(([, label], i) => html("label", {}, inputs[i], label));
  return {
    element: html("div", { class: `choices ${item.scale}` }, labels),
    set: (value) => inputs.forEach((input, i) => (input.checked = item.choices[i][0] === value)),
  };
}

// The handle appears only once she has chosen, since a starting place would sway her.
function analogue(item, answer) {
  const [[min, low], [max, high]] = item.choices;
  const input = html("input", { type: "range", min, max, "aria-label": item.text });
  input.addEventListener("input", () => input.classList.remove("unset"));
  input.addEventListener("pointerdown", () => input.classList.remove("unset"));
  for (const name of ["change", "click"]) {
    input.addEventListener(name, () => answer(input.valueAsNumber));
  }
  const ends = html("div", { class: "ends" }, html("span", {}, low), html("span", {}, high));
  return {
    element: html("div", { class: "analogue" }, input, ends),
    set(value) {
      input.classList.toggle("unset", value === null);
      input.value = value ?? (min + max) / 2;
    },
  };
}

function text(item, answer) {
  const about = { rows: 4, maxlength: item.longest, "aria-label": item.text, dir: "auto" };
  const element = html("textarea", { ...about, autocomplete: "off", spellcheck: "false" });
  element.addEventListener("input", () => answer(element.value.trim() ? element.value : null));
  return { element, set: (value) => (element.value = value ?? "") };
}

/** Gives its `element`, and `show`, which puts in a value that did not come from this page. */
export function question(item, words, answer) {
  let shown;
  const give = (value) => {
    shown = value;
    element.classList.toggle("answered", value !== null);
    answer(value);
  };
  const field = ({ analogue, text }[item.scale] ?? choice)(item, give);
  const clear = html("button", { title: words.clear, "aria-label": words.clear }, "✕");
  clear.addEventListener("click", () => {
    field.set(null);
    give(null);
  });
  const optional = item.optional && [html("i", {}, words.optional), item.scale !== "text" && clear];
  const element = html("fieldset", { "data-item": item.id }, html("legend", {}, item.text.trim(), optional), field.element);
  function show(value) {
    if (value !== shown) field.set((shown = value));
    element.classList.toggle("answered", value !== null);
  }
  return { element, show };
}
