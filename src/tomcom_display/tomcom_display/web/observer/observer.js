// The observer's page: one panel for each thing that the system knows.

import { html, put, words } from "../dom.js";
import { actionStates } from "./action_states.js";
import { awareness } from "./awareness.js";
import { beliefs } from "./beliefs.js";
import { decision } from "./decision.js";
import { hintLog, steps } from "./logs.js";
import { mirror } from "./mirror.js";
import { variants } from "./variants.js";

// Subject, title, and a function from what is known to the panel's note and body.
const PANELS = [
  ["belief", "What she seems to believe", beliefs],
  ["action_states", "Actions", actionStates],
  ["awareness", "Awareness", awareness],
  ["decision", "Decision", decision],
  ["steps", "Steps", steps],
  ["log", "Hints", hintLog],
];

const ALSO_READS = { action_states: "decision", awareness: "belief" };

function panel(root, name, title) {
  const note = html("span", { class: "note" });
  const body = html("div", { class: "content" });
  const head = html("header", {}, html("h2", {}, title), note);
  const style = { "grid-area": name === "action_states" ? "belief" : name };
  root.append(html("section", { class: "panel", id: name, style }, head, body));
  return { note, body };
}

function heading({ connected, known: { scene, settings, state, over } }) {
  return [
    html("h1", {}, "tomcom"),
    scene && html("span", { class: "run" }, `${words(scene.name)} · ${settings.inference ? `${settings.filter} filter` : "your own inference"}`),
    !connected &&
      (over || state?.done
        ? html("span", { class: "tag" }, "The run is over")
        : html("span", { class: "tag bad", role: "alert" }, "Connection lost")),
    scene?.play && html("span", { class: "tag" }, "Pointer stands in for gaze"),
    scene?.play === false &&
      !scene.watched &&
      html("span", { class: "tag" }, "The person is simulated"),
  ];
}

function problems({ connected, known }) {
  return Object.entries((connected && known.problems) || {}).map(([node, problem]) =>
    html("li", {}, html("b", {}, words(node)), problem),
  );
}

/**
 * `draw` takes a link, live or not, and the subjects that are new. Without `seesAll`, the screen
 * is drawn as she saw it, from a second such pair.
 */
export function observer(root, { seesAll = true } = {}) {
  const head = html("header", { id: "head" });
  const alerts = html("ul", { id: "problems", role: "alert" });
  root.append(head, alerts);
  const screen = mirror(panel(root, "screen", seesAll ? "Gaze" : "What she saw"), { seesAll });
  const panels = PANELS.map(([name, title, fill]) => ({ name, fill, ...panel(root, name, title) }));
  const unlisted = variants(panels.find(({ name }) => name === "belief").body);

  function draw(link, news, onScreen = [link, news]) {
    const { known } = link;
    const renewed = Boolean(news.scene) || !link.connected;
    if (renewed) put(head, heading(link));
    if (news.settings) root.classList.toggle("offers", news.settings.offers);
    if (renewed || news.problems) put(alerts, problems(link));
    if (news.scene || "variants" in news) unlisted(known.variants ?? []);
    screen.draw(...onScreen);
    for (const { name, fill, note, body } of panels) {
      if (!news.scene && !news[name] && !news[ALSO_READS[name]]) continue;
      const drawn = known[name]
        ? fill(known)
        : { body: html("p", { class: "quiet" }, "Nothing yet.") };
      put(note, drawn.note);
      put(body, drawn.body);
    }
  }

  return { draw, showGaze: screen.showGaze };
}
