// The kinds of question. Each calls `answer` with a value, and shows one with `set`.

import { html, put } from "/web/dom.js";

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

function multiple(item, answer, words) {
  const inputs = item.choices.map(([value]) => html("input", { type: "checkbox", value }));
  const labels = item.choices.map(([, label], i) => html("label", {}, inputs[i], label));
  const element = html("div", { class: "choices multiple" }, html("i", {}, words.several), labels);
  element.addEventListener("change", () => {
    const ticked = item.choices.filter((_, i) => inputs[i].checked).map(([value]) => value);
    answer(ticked.length ? ticked : null);
  });
  return {
    element,
    set: (value) => inputs.forEach((input, i) => (input.checked = !!value?.includes(item.choices[i][0]))),
  };
}

// A text field, since the browser's own number field drops a comma in some languages: 1,5 is 15.
function number(item, answer, words) {
  const about = { inputmode: item.min < 0 ? "text" : "decimal", autocomplete: "off", maxlength: 20, dir: "ltr" };
  const input = html("input", { ...about, "aria-label": item.text, "aria-describedby": `about-${item.id}` });
  const problem = html("span", { class: "problem" });
  const complain = (text) => {
    input.setCustomValidity(text);
    put(problem, text);
  };
  input.addEventListener("input", () => {
    const typed = input.value.normalize("NFKC").trim().replace("−", "-").replace(",", ".");
    const value = /^[-+]?(\d+\.?\d*|\.\d+)$/.test(typed) ? Number(typed) : NaN;
    // Digits count as typed, so that 1,000 is never taken for 1.
    if (!isNaN(value) && typed.split(".")[1]?.length > item.decimals) complain(words.decimals);
    else complain(!typed || (value >= item.min && value <= item.max) ? "" : words.number);
    answer(typed && input.validity.valid ? value : null);
  });
  const range = html("i", {}, `${item.min} … ${item.max} ${item.unit}`);
  return {
    element: html("div", { class: "number" }, input, html("span", { id: `about-${item.id}` }, range, problem)),
    set(value) {
      input.value = value ?? "";
      complain("");
    },
  };
}

// The handle appears only once she has chosen, since a starting place would sway her.
function analogue(item, answer) {
  const [[min, low], [max, high]] = item.choices;
  const input = html("input", { type: "range", min, max, step: item.step, "aria-label": item.text });
  input.addEventListener("input", () => input.classList.remove("unset"));
  input.addEventListener("pointerdown", () => input.classList.remove("unset"));
  for (const name of ["change", "click"]) {
    input.addEventListener(name, () => answer(input.valueAsNumber));
  }
  // An arrow key moves the handle off the middle, so the middle needs a key too.
  input.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    input.classList.remove("unset");
    answer(input.valueAsNumber);
  });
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

export const typed = (item) => item.scale === "text" || item.scale === "number";

/** Gives its `element`, and `show`, which puts in a value that did not come from this page. */
export function question(item, words, answer) {
  let shown;
  const give = (value) => {
    shown = value;
    element.classList.toggle("answered", value !== null);
    answer(value);
  };
  const field = ({ analogue, multiple, number, text }[item.scale] ?? choice)(item, give, words);
  const clear = html("button", { title: words.clear, "aria-label": words.clear }, "✕");
  clear.addEventListener("click", () => {
    field.set(null);
    element.querySelector("input").focus(); // this button is about to vanish
    give(null);
  });
  const optional = item.optional && [html("i", {}, words.optional), !typed(item) && clear];
  const element = html("fieldset", { "data-item": item.id, class: !item.optional && "required" }, html("legend", {}, item.text.trim(), optional), field.element);
  function show(value) {
    if (JSON.stringify(value) !== JSON.stringify(shown)) field.set((shown = value));
    element.classList.toggle("answered", value !== null);
  }
  return { element, show };
}
