// The wizard's view: her screen with nothing hidden, her gaze and her steps.

import { put } from "/web/dom.js";
import { Link } from "/web/link.js";
import { steps } from "/web/observer/logs.js";
import { mirror } from "/web/observer/mirror.js";

const partsOf = (panel) => ({
  note: panel.querySelector(".note"),
  body: panel.querySelector(".content"),
});

export function watch(screenPanel, stepsPanel) {
  const [screen, log] = [mirror(partsOf(screenPanel), { seesAll: true }), partsOf(stepsPanel)];
  const link = new Link(`/watch${location.search}`, (news) => {
    screen.draw(link, news);
    if (news.scene || news.steps) {
      const { note, body } = link.known.steps ? steps(link.known) : {};
      put(log.note, note);
      put(log.body, body);
    }
  });
}
