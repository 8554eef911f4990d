// Her screen with nothing hidden, and with her gaze on it.

import { Screen } from "../screen/screen.js";
import { gazeMarks } from "./gaze.js";

const ON_SCREEN = ["scene", "state", "lights", "hints", "helping", "sight", "hint_level"];

export function mirror({ body, note }) {
  const screen = new Screen(body, { seesAll: true });
  const marks = gazeMarks(screen.overlay, note);

  function draw(link, news) {
    const { known } = link;
    if (!link.connected || ON_SCREEN.some((subject) => subject in news)) {
      screen.draw(link, known.hints?.filter((hint) => hint.shown) ?? []);
    }
    if (news.scene || news.attention) marks.attention(known);
    if (news.gaze) marks.hear(news.gaze);
  }

  return { draw, showGaze: marks.show };
}
