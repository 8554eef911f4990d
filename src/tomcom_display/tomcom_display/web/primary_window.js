// Whether this page is the participant's screen, or a copy of it. Only that one reports hints.

import { html } from "./dom.js";

const COPY = "This is only a copy of the participant's screen. Click here if she sits at this one.";

/** A `passive` page makes no claim by itself: it becomes primary when she plays on it. */
export function primaryWindow(link, root, passive) {
  // The window's opening time survives a reload and a study's new frames, but not a duplicated tab.
  const [{ type }] = top.performance.getEntriesByType("navigation");
  if (type === "back_forward") delete sessionStorage.opened;
  let opened = Number((sessionStorage.opened ??= top.performance.timeOrigin));
  let displaced = false;
  let asked = false;
  const note = html("div", { class: "copy", role: "alert", hidden: true }, COPY);
  note.onclick = take;
  root.append(note);

  const held = () => link.connected && link.known.primary === opened;

  function take() {
    if (held()) return;
    sessionStorage.opened = opened = Math.min(opened, (link.known.primary ?? Infinity) - 1);
    link.send({ type: "claim", opened });
  }

  function update() {
    const { scene, primary: holder } = link.known;
    asked &&= link.connected;
    if (!link.connected || passive || !(scene.play || scene.watched)) return;
    if (!asked && !displaced && !document.hidden) {
      link.send({ type: "claim", opened });
      asked = true;
    }
    if (holder != null) displaced = holder !== opened;
    note.hidden = !displaced;
  }

  return { held, take, update };
}
