// The participant's page: the screen, its painted hints, and with `play` her presses and pointer.

import { Link } from "./link.js";
import { Screen } from "./screen/screen.js";
import { primaryWindow } from "./primary_window.js";

const LONGEST_WAIT = 3600; // seconds; a timeout overflows after 24 days
const COVER_MS = 50; // no event tells a frame that it is covered
const REPEAT_MS = 200; // the node takes a silent page to be frozen

/** In a study, her page is a frame that a pause or an instruction covers. */
const covered = () =>
  document.hidden || (!!frameElement && getComputedStyle(frameElement).visibility !== "visible");

export function start(root) {
  const alone = document.body.classList.contains("participant");
  const screen = new Screen(root, { seesAll: false, press, choose });
  const link = new Link("/participant/feed", (news) => {
    if (news.scene || news.hints?.length === 0) painted.clear();
    if (news.scene) {
      document.body.classList.toggle("play", news.scene.play);
      if (alone) document.title = news.scene.name;
      sendPointer();
    }
    offered ||= Boolean(news.hints?.some(({ name }) => name === "offer"));
    sendCover();
    primary.update();
    draw();
    if (link.known.hints?.some((hint) => !hint.shown)) paintSoon();
  });
  const primary = primaryWindow(link, root, !alone);
  const playing = () => link.connected && link.known.scene.presses;
  const painted = new Map(); // the ends of hints that are up, and that the node has yet to confirm
  let pointer = null;
  let offered = false;
  let saidCovered; // on this connection
  let saidAt = 0;
  let expiry, frame;

  // A hint ends by this page's own clock, so that it does so in time also if the node hangs.
  function draw() {
    const end = (hint) => (hint.shown ? hint.until : painted.get(hint.id));
    const hints = (link.known.hints ?? []).filter((hint) => link.now() < end(hint));
    screen.draw(link, hints);
    clearTimeout(expiry);
    const seconds = Math.min(LONGEST_WAIT, ...hints.map((hint) => end(hint) - link.now()));
    if (hints.length) expiry = setTimeout(draw, Math.ceil(1000 * seconds));
  }

  function paintSoon() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(paintHints);
  }

  // A waiting hint goes up only inside a frame that is about to be painted, and only in time.
  function paintHints() {
    if (!primary.held() || !link.known.state) return;
    const due = (link.known.hints ?? []).filter(
      (hint) => !hint.shown && !painted.has(hint.id) && link.now() < hint.until,
    );
    if (due.length && covered()) return paintSoon();
    for (const hint of due) painted.set(hint.id, link.now() + hint.seconds);
    draw();
    // A timeout set in a frame runs after its painting.
    setTimeout(() => due.forEach(({ id }) => link.send({ type: "painted", id })));
  }

  function press(action) {
    if (!playing()) return;
    primary.take();
    link.send({ type: "press", action });
  }

  function choose(level) {
    link.send({ type: "hint_level", level });
  }

  function sendPointer() {
    if (!playing() || !link.known.scene.play) return;
    link.send({ type: "pointer", at: pointer && !document.hidden ? screen.shares(pointer) : null });
  }

  function sendCover() {
    if (!link.connected) saidCovered = undefined;
    else if (saidCovered !== covered() || performance.now() - saidAt > REPEAT_MS) {
      [saidCovered, saidAt] = [covered(), performance.now()];
      link.send({ type: "covered", covered: saidCovered });
    }
  }

  function movePointer(to) {
    pointer = to;
    sendPointer();
  }

  setInterval(sendCover, COVER_MS);
  addEventListener("pointermove", (event) => movePointer([event.clientX, event.clientY]));
  document.documentElement.addEventListener("pointerleave", () => movePointer(null));
  addEventListener("resize", sendPointer);
  document.addEventListener("visibilitychange", () => {
    sendPointer();
    sendCover();
    primary.update();
    paintSoon();
  });
  addEventListener("keydown", (event) => {
    if (!playing() || event.ctrlKey || event.altKey || event.metaKey) return;
    const light = link.known.lights?.find(
      ({ key }) => key.toLowerCase() === event.key.toLowerCase(),
    );
    // Once Enter has answered offers, a late one must not press the button that has the focus.
    if (light || (event.key === "Enter" && offered)) event.preventDefault();
    if (!light || event.repeat) return;
    const { attempt } = link.known;
    if (attempt) link.send({ type: "outcome", step: attempt.step, action: light.action });
    else screen.press(light.action);
  });
}
