// A study file's text as paragraphs and lists, with its line breaks. None of it is ever markup.

import { html } from "/web/dom.js";

export function prose(text) {
  return text
    .split(/\n\s*\n/)
    .filter((block) => block.trim())
    .map((block) => {
      const [lead, ...points] = block.split(/^- /m);
      const items = points.map((point) => html("li", {}, point.trim()));
      return [lead.trim() && html("p", {}, lead.trim()), items.length > 0 && html("ul", {}, items)];
    });
}
