// The button task. The graph shows before each episode, and later only what she asks to view.

import { boxed, figure, html, redraw } from "../dom.js";
import { viewHold } from "./view_hold.js";
import { graphPicture, nodePicture, readyPicture, robotPicture } from "./pictures.js";

const AREA = [0.04, 0.075, 0.92, 0.62];
const SPOT = [0.04, 0.705, 0.92, 0.095];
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
  const button = viewHold(paint);
  const lights = new Map(scene.buttons.map((light) => [light.action, light]));
  let now;

  function showing() {
    if (now.values.get("episode") === "over") return "nothing";
    if (now.seesAll || now.told.has("exit start")) return "all";
    if (now.values.get("phase") === "ready") return "ready";
    if (now.values.get("phase") === "preview") return "graph";
    const asked = now.state.look;
    return asked && (!asked.needs_hold || button.held()) ? asked.view : "nothing";
  }

  function paint() {
    if (!now) return;
    const { values, state } = now;
    const view = showing();
    const episode = values.get("episode");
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
    const heard = ({ state, values }) => `${values.get("phase")} ${state.robot_presses}`;
    if (before && !now.seesAll && !now.state.done && heard(before) !== heard(now)) sound();
    paint();
  }

  function press(action, send) {
    const view = action.startsWith("view_") && action.slice("view_".length);
    if (view && now?.values.get("phase") === "run") button.hold(settings.delays[view], send);
    else send();
  }

  return { element, draw, press, spots: [SPOT] };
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
