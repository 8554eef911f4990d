// FetchFruit on her screen. It plays each scene, and times her keys on the clock of its frames.

import { html, put } from "/web/dom.js";
import { paint } from "./room.js";

const UNSURE = "not sure";
const BETWEEN_MS = 700;
const RETRY_MS = 500;
const FROZEN_MS = 1000; // between two frames; she has then missed a part of the motion

export function scenes(line) {
  const canvas = html("canvas", { width: 1600, height: 1120 });
  const [legend, notice] = [html("div", { class: "keys" }), html("p", { role: "status" })];
  const element = html("section", { id: "scenes", hidden: true }, canvas, notice, legend);
  document.body.append(element);
  let playing = null; // the film, its stage's key, when its actor sets off, and her answer
  let [asking, restUntil, saved] = [false, 0, Promise.resolve()];

  const on = () => line.connected && line.view.show === "trial" && line.view.scenes;
  // Without the focus her keys would go elsewhere, as to the console on the same computer.
  const attended = () => document.hasFocus() && !document.hidden;

  /** In order, and again until the disk has it: also through a crash of the console. */
  function report({ film, key }, text, value = null) {
    saved = saved.then(async () => {
      while ((await line.ask({ do: "scene", key, item: String(film.number), text, value })).failed) {
        await new Promise((done) => setTimeout(done, RETRY_MS));
      }
    });
  }

  function drawLegend() {
    const { words } = line.view;
    const [left, right] = Object.entries(playing.film.keys);
    const choice = ([key, answer], label = words[answer]) =>
      html("span", { class: playing.answer === answer && "chosen", "data-answer": answer }, html("kbd", {}, key), label);
    put(legend, choice(left), choice([words.space, UNSURE], words.undecided), choice(right));
  }

  async function begin(film) {
    const { key } = line.view;
    asking = true;
    await saved;
    const { error } = await line.ask({ do: "scene", key, item: String(film.number), text: "begin" });
    [asking, restUntil] = [false, performance.now() + RETRY_MS];
    if (error) return;
    playing = { film, key, answer: UNSURE };
    drawLegend();
  }

  function stop(how) {
    report(playing, how);
    [playing, restUntil] = [null, performance.now() + BETWEEN_MS];
    delete element.dataset.showing;
    canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
    legend.querySelector(".chosen")?.classList.remove("chosen");
  }

  const lastSecond = ({ poses, seconds }) => (poses.length - 1) * seconds.step + seconds.after;

  function play(now) {
    const { film } = playing;
    playing.setsOff ??= now + 1000 * film.seconds.still;
    const frozen = now - (playing.frame ?? now) > FROZEN_MS;
    const seconds = (now - playing.setsOff) / 1000;
    playing.frame = now;
    if (frozen || !attended() || on()?.playing !== film.number) return stop("cut");
    if (seconds >= lastSecond(film)) return stop("end");
    element.dataset.showing = film.number;
    paint(canvas, film, seconds);
  }

  function frame(now) {
    const view = on();
    if (playing) play(now);
    else if (view?.next && attended() && !asking && now >= restUntil) begin(view.next);
    const text = view && !attended() ? line.view.words.click : "";
    if (notice.textContent !== text) put(notice, text);
    requestAnimationFrame(frame);
  }

  addEventListener("keydown", (event) => {
    if (!playing?.setsOff || event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
    const { film } = playing;
    // By its place, where the keyboard has no Latin letters.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    const answer = event.key === " " ? UNSURE : film.keys[letter];
    const seconds = Math.round(event.timeStamp - playing.setsOff) / 1000;
    if (!answer) return;
    event.preventDefault();
    if (answer === playing.answer || seconds < -film.seconds.still || seconds > lastSecond(film)) return;
    playing.answer = answer;
    report(playing, answer, seconds);
    drawLegend();
  });

  let started = false;
  return function draw() {
    element.hidden = !on();
    if (!started && on()) requestAnimationFrame(frame);
    started ||= Boolean(on());
  };
}
