// Whether this page is the participant's screen, or a copy of it. Only hers reports hints.

import { html } from "./dom.js";

const COPY = "This is only a copy of the participant's screen. Click here if she sits at this one.";

/** A `modest` page never asks by itself: it becomes hers when she plays on it. */
export function primaryWindow(link, root, modest) {
  // A reload keeps it, and so does each new frame of a study. A duplicated tab starts anew.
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
    if (!link.connected || modest || !(scene.play || scene.watched)) return;
    if (!asked && !displaced && !document.hidden) {
      link.send({ type: "claim", opened });
      asked = true;
    }
    if (holder != null) displaced = holder !== opened;
    note.hidden = !displaced;
  }

  return { held, take, update };
}
