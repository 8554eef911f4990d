// The task's own words and pictures.

import { html, words } from "../dom.js";

// A name such as "constructor" must not find what every object inherits.
const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

/** Functions that the screen adds to the scene. */
export function wording(scene) {
  // Her scene knows only what is always drawn. The rest comes with whatever uncovers it.
  let glossaries = [scene];
  const first = (find) => glossaries.map(find).find((found) => found !== undefined);
  const aspectIn = (glossary, name) => glossary.aspects.find((each) => each.name === name);
  const address = (name, aspect) =>
    first(({ pictures }) => pictures.addresses[own(own(pictures.of_values, aspect), name)]) ??
    first(({ pictures }) => pictures.addresses[own(pictures.of_names, name)]);
  return {
    learn: (more) => (glossaries = [scene, ...more.filter(Boolean)]),
    say: (word, blanks) =>
      scene.words[word].replace(/\{([^{}]+)\}/g, (blank, name) => own(blanks, name) ?? blank),
    aspectLabel: (name) => first((it) => aspectIn(it, name)?.label) ?? words(name),
    label: (value, aspect) => first((it) => own(aspectIn(it, aspect)?.labels, value)) ?? words(value),
    address,
    /** Of a value, an action or a hint. Only ever an <img>, in which an SVG can run no script. */
    picture(name, aspect) {
      const src = address(name, aspect);
      return src && html("img", { src, alt: "", draggable: "false" });
    },
    /** The task's hints of which this one consists. */
    parts: (hint) =>
      (hint.glossary ?? scene).hints.filter(({ name }) => [name, "everything"].includes(hint.name)),
  };
}
