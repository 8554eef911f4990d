// Plays a past run to the observer's page, under a strip to scrub on.

import { html, put } from "./dom.js";
import { GAP_SECONDS, TRAIL_SECONDS } from "./observer/gaze.js";
import { observer } from "./observer/observer.js";
import { load, upTo } from "./playlist.js";
import { strip } from "./strip.js";

const run = await load(document.getElementById("playlist"));
const { moments, gaze, end } = run;
const timeOf = ({ time }) => time;

function clock(time) {
  const tenths = Math.round(time * 10); // first, or 59.96 s would read 0:60.0
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

const page = observer(document.getElementById("observer"), { seesAll: false });
// In place of the live connection: the timeline says what is known, and when it is.
const link = { known: {}, connected: true, time: 0, now: () => link.time };
const hers = { ...link };
let moment = 0;
let drawn;
let playing = null;

const slider = html("input", { type: "range", max: end, step: "any", "aria-label": "Time" });
const place = html("output");
const speed = html(
  "select",
  { "aria-label": "Speed" },
  [1, 2, 5, 20].map((value) => html("option", { value }, `${value}×`)),
);
const button = (label, onclick) => Object.assign(html("button", {}, label), { onclick });
const playButton = button("Play", toggle);

function drawGaze(time) {
  const recent = gaze.slice(upTo(gaze, timeOf, time - TRAIL_SECONDS), upTo(gaze, timeOf, time));
  page.showGaze(time - recent.at(-1)?.time < GAP_SECONDS ? recent : []);
}

/** Gives the subjects that are new to this link. */
function tell(to, known) {
  const news = Object.entries(known).filter(([subject, value]) => value !== to.known[subject]);
  to.known = known;
  return Object.fromEntries(news.map(([subject, value]) => [subject, value ?? true]));
}

function show(time, at = Math.max(0, upTo(moments, timeOf, time) - 1)) {
  [link.time, moment] = [time, at];
  if (drawn !== at) {
    drawn = at;
    const known = run.known(at);
    const herNews = tell(hers, { ...run.knownToHer(at), attention: known.attention });
    page.draw(link, tell(link, known), [hers, herNews]);
  }
  drawGaze(time);
  slider.value = time;
  put(place, `${clock(time)} of ${clock(end)} · step ${moments[at].step}`);
}

function jump(direction, key = "time") {
  let at = moment + direction;
  while (moments[at] && key !== "time" && !moments[at][key]) at += direction;
  if (moments[at]) show(moments[at].time, at);
}

function toggle() {
  cancelAnimationFrame(playing);
  if (link.time >= end && !playing) show(0, 0);
  let last;
  function frame(now) {
    show(Math.min(end, link.time + (speed.value * (now - (last ?? now))) / 1000));
    last = now;
    if (link.time < end) playing = requestAnimationFrame(frame);
    else toggle();
  }
  playing = playing ? null : requestAnimationFrame(frame);
  put(playButton, playing ? "Pause" : "Play");
}

slider.oninput = () => show(slider.valueAsNumber);
addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction && !event.altKey) jump(direction, event.shiftKey ? "error" : "time");
  else if (event.key === " " && !event.target.matches("button, select")) toggle();
  else return;
  event.preventDefault();
});

put(
  document.getElementById("transport"),
  html(
    "nav",
    {},
    playButton,
    speed,
    Object.entries({ step: "time", error: "error", hint: "hint" }).map(([name, key]) => [
      button(`‹ ${name}`, () => jump(-1, key)),
      button(`${name} ›`, () => jump(1, key)),
    ]),
    place,
    html("span", { id: "about", title: document.title }, document.title),
  ),
  html("div", { class: "lanes" }, strip(run), slider),
);
show(0, 0);
