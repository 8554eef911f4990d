// The button task. The graph shows before each episode, and later only what she asks to view.

import { boxed, figure, html, redraw } from "../dom.js";
import { looking } from "./looking.js";
import { graphPicture, nodePicture, readyPicture, robotPicture } from "./pictures.js";

const AREA = [0.04, 0.075, 0.92, 0.62];
const SPOT = [0.3, 0.705, 0.4, 0.095];
const PICTURES = {
  ready: readyPicture,
  all: graphPicture,
  graph: graphPicture,
  robot: robotPicture,
  node: nodePicture,
};

let audio;

export function sequence(scene) {
  const { say, view: { settings } } = scene;
  const heading = html("h2");
  const picture = html("div", { class: "picture" });
  const element = html("div", { class: "sequence", style: boxed(AREA) }, heading, picture);
  const look = looking(settings, scene.play, paint);
  const lights = new Map(scene.buttons.map((light) => [light.action, light]));
  let now;

  function showing() {
    if (now.values.get("episode") === "over") return "nothing";
    if (now.seesAll || now.told.has("node")) return "all";
    if (now.values.get("phase") === "ready") return "ready";
    return now.values.get("phase") === "preview" ? "graph" : (look.view() ?? "nothing");
  }

  function paint() {
    if (!now) return;
    const { values, state } = now;
    const view = showing();
    const episode = values.get("episode");
    // During an episode the score would tell her of a wrong press.
    const scored = values.get("phase") === "preview" && episode !== "1";
    redraw(heading, [episode, scored], () =>
      episode === "over"
        ? []
        : [
            say("episode", { episode, episodes: settings.episodes }),
            scored && html("span", {}, `${say("score")} ${figure(state.reward, 1)}`),
          ],
    );
    picture.dataset.view = view;
    redraw(picture, [view, ...values.values()], () =>
      PICTURES[view]?.({ say, values, lights, length: settings.length, marked: view === "all" }),
    );
  }

  function draw(news) {
    const before = now;
    now = news;
    if (before && before.state.step !== now.state.step) {
      const changed = (name) => before.values.get(name) !== now.values.get(name);
      const [view, last] = [now.values.get("view"), now.values.get("last")];
      if (changed("episode")) look.close();
      else if (view !== "none") look.open(view);
      const robotPressed = changed("phase") || (changed("node") && last.startsWith("robot"));
      if (robotPressed && !now.seesAll) sound();
    }
    paint();
  }

  return { element, draw, spots: [SPOT] };
}

/** The sound of the robot's press. A browser allows it after a first click or key on the page. */
function sound() {
  audio ??= new AudioContext();
  audio.resume();
  if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive) return;
  const tone = new OscillatorNode(audio, { frequency: 660 });
  tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.09);
}
