// The operator's console.

import { html, put, redraw } from "/web/dom.js";
import { Alarms } from "./alarm.js";
import { controls } from "./controls.js";
import { Line } from "./line.js";
import { noteBox } from "./notes.js";
import * as panels from "./panels.js";
import { situation } from "./situation.js";
import { watch } from "./watch.js";

const LOST =
  "The console's process does not answer, which pauses a trial. " +
  "If it is suspended, let it go on. If it is gone, run `tomcom study resume`.";

const part = (id) => document.getElementById(id);
const note = part("notes").querySelector("textarea");
const alarms = new Alarms(part("alarms"));
const line = new Line(draw);
const tools = controls(line);
const notes = noteBox(note, line, tools);
let watching = false;

const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

// Replaced only when it looks different, so that a button stays under a finger that is on it.
function show(element, content) {
  const fresh = html("div", {}, content);
  redraw(element, [line.view.key, fresh.innerHTML], () => [...fresh.childNodes]);
}

function draw() {
  const { view } = line;
  if (!view) return;
  const stage = view.session?.stage;
  const live = stage?.live;
  alarms.show(line.connected ? view.alarms : [LOST]);
  document.body.classList.toggle("lost", !line.connected);
  document.body.classList.toggle("running", Boolean(live?.running));

  const { title, text, buttons } = situation(view, tools);
  tools.review();
  notes.draw();
  show(part("top"), panels.banner(view, alarms.muted));
  const unfolded = [...part("progress").querySelectorAll("details[open]")].map((each) => each.dataset.who);
  show(part("progress"), panels.progress(view, tools));
  for (const each of part("progress").querySelectorAll("details")) each.open = unfolded.includes(each.dataset.who);
  show(part("situation"), [html("h2", {}, title), html("p", {}, text)]);
  show(part("actions"), buttons);
  show(part("health"), panels.health(view, tools));
  put(part("clock"), live && [minutes(live.seconds), html("small", {}, ` / ${minutes(stage.limit)}`)]);

  const mirrored = Boolean(live) && !stage.watching;
  part("screen").hidden = part("steps").hidden = !mirrored;
  if (mirrored && !watching) watch(part("screen"), part("steps"));
  watching ||= mirrored;
  part("hotkeys").hidden = !(live && stage.hotkeys.length);
  if (live) show(part("hotkeys"), panels.hotkeys(stage, tools));
  part("notes").hidden = !view.session;
  if (view.session) show(part("notes").querySelector("ol"), panels.notes(view.session));
}

// Only Shift makes a capital, so that Caps Lock neither mutes a key nor gives another hint.
const typed = ({ key, shiftKey }) => (shiftKey ? key.toUpperCase() : key.toLowerCase());

addEventListener("keydown", (event) => {
  const stage = line.view?.session?.stage;
  if (event.repeat || event.ctrlKey || event.altKey || event.metaKey || !stage) return;
  if (event.key === "Escape") tools.ask({ do: "pause" });
  if (!stage.live || part("question").open || event.target === note) return;
  const hint = stage.hotkeys.find(([, key]) => key === typed(event));
  if (hint) tools.ask({ do: "hint", text: hint[0] });
});
