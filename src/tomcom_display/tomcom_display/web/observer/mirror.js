// Her screen with her gaze on it. With `seesAll`, nothing on it is hidden.

import { Screen } from "../screen/screen.js";
import { gazeMarks } from "./gaze.js";

const ON_SCREEN = ["scene", "state", "lights", "hints", "helping", "sight", "remark", "hint_level", "attempt"];

export function mirror({ body, note }, { seesAll }) {
  const screen = new Screen(body, { seesAll });
  const marks = gazeMarks(screen.overlay, note);

  function draw(link, news) {
    const { known } = link;
    if (!link.connected || ON_SCREEN.some((subject) => subject in news)) {
      screen.draw(link, known.hints?.filter((hint) => hint.shown) ?? []);
    }
    if (news.scene || news.attention) marks.attention(known);
    if (news.gaze) marks.addSample(news.gaze);
  }

  return { draw, showGaze: marks.show };
}
