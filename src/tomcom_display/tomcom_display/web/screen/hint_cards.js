// The hints' cards. They lie in spots that are kept free for them, so they cover nothing.

import { boxed, html, put, redraw, words } from "../dom.js";
import { symbol } from "./buttons.js";
import { question } from "./offer.js";
import { pixels } from "./stage.js";

const NAMED_ASPECTS = 5;
const WIDE = 5; // in a spot this many times as wide as high, cards lie side by side
const LOW = 110; // pixels; a lower card takes its compact form

export function hintCards(scene, painter, press) {
  const spots = painter.spots.map((box) => {
    const [, , width, height] = pixels(box);
    return html("div", { class: width > WIDE * height ? "spot wide" : "spot", style: boxed(box) });
  });
  const log = html("div", { class: "hint-log", style: boxed(painter.spots.at(-1)) });
  const up = new Map();

  function plain(hint, values, aspects) {
    if (hint.name === "offer") return question(scene, hint.text, scene.answers, press);
    if (hint.name === "next_action") {
      const light = scene.buttons.find(({ action }) => action === hint.action);
      const label = light?.label ?? words(hint.action);
      const text = hint.text || scene.say("next_action", { action: label });
      return html("p", {}, light && symbol(light), text);
    }
    if (hint.name === "everything") {
      const lines = hint.text.split("\n").map((line) => html("span", {}, line));
      return html("p", { class: "lines" }, lines);
    }
    const facts = aspects
      .slice(0, NAMED_ASPECTS)
      .map((name) => `${scene.aspectLabel(name)}: ${scene.label(values.get(name), name)}`);
    const told = aspects.map((name) => scene.picture(values.get(name), name));
    const pictures = scene.picture(hint.name) ?? told.slice(0, NAMED_ASPECTS);
    return html("p", {}, pictures, hint.text || facts.join(", ") || words(hint.name));
  }

  /** A flash needs a card only for words of its own, or for what has no place on the screen. */
  function needsCard(hint) {
    const { style, worded, aspects } = scene.parts(hint)[0] ?? {};
    if (hint.name === "everything") return true;
    return style !== "flash" || worded || !aspects.every((name) => painter.shows?.(name));
  }

  function open(hint) {
    const body = html("div", { class: "body" });
    const timer = html("div", { class: "timer" });
    // It takes the first free place, so that a card which she is reading does not move.
    let order = 0;
    while ([...up.values()].some((other) => other.order === order)) order++;
    const card = html(
      "div",
      { class: "notice", role: "status", "data-hint": hint.name, style: { order } },
      body,
      timer,
    );
    spots.reduce((a, b) => (b.children.length < a.children.length ? b : a)).append(card);
    return { card, body, timer, order };
  }

  /** The log has the last spot while no card needs it. Below 14px, the oldest lines are cut. */
  function drawLog(texts) {
    log.hidden = !texts.length || spots.at(-1).children.length > 0;
    if (log.hidden) return;
    const lines = texts.map((text) => html("p", {}, text));
    put(log, html("h3", {}, scene.say("hint_log")), lines);
    const overflows = () => log.scrollHeight > log.clientHeight;
    for (let size = 20; size >= 14; size--) {
      log.style.fontSize = `${size}px`;
      if (!overflows()) return;
    }
    while (lines.length > 1 && overflows()) lines.pop().remove();
  }

  function draw(hints, seen, now, past) {
    const wanted = new Map(hints.filter(needsCard).map((hint) => [hint.id ?? hint.name, hint]));
    for (const [key, { card }] of up) {
      if (wanted.has(key)) continue;
      card.remove();
      up.delete(key);
    }
    for (const [key, hint] of wanted) {
      if (!up.has(key)) up.set(key, open(hint));
      const notice = up.get(key);
      const aspects = hint.name === "everything" ? [] : (scene.parts(hint)[0]?.aspects ?? []);
      const values = new Map([...seen, ...Object.entries(hint.told ?? {})]);
      notice.card.classList.toggle("newest", hint === hints.findLast(needsCard));
      redraw(
        notice.body,
        aspects.map((name) => values.get(name)),
        () => painter.card?.(hint, values, aspects) ?? plain(hint, values, aspects),
      );
      if (hint.shown && hint.seconds > 0 && !notice.timer.firstChild) {
        const left = Math.max(0, hint.until - now);
        const bar = html("div");
        put(notice.timer, bar);
        bar.animate(
          { scale: [`${left / hint.seconds} 1`, "0 1"] },
          { duration: left * 1000, fill: "both" },
        );
      }
    }
    // Fitting forces layouts, so it is repeated only when a card's content or room has changed.
    for (const notice of up.values()) {
      const fit = `${notice.card.parentNode.children.length} ${notice.body.drawn}`;
      if (notice.fit !== fit) shrinkToFit(notice.card);
      notice.fit = fit;
    }
    drawLog(past);
  }

  return { element: html("div", {}, log, spots), draw };
}

/** Long texts and crowded spots get smaller type; all sizes in a card follow it. */
function shrinkToFit(card) {
  card.classList.toggle("low", card.offsetHeight < LOW);
  // Each try forces a layout, so it bisects, and tries the usual size first.
  let [fitting, tooLarge] = [7, 21];
  for (let size = 20; size > fitting; size = Math.floor((fitting + tooLarge) / 2)) {
    card.style.fontSize = `${size}px`;
    const { scrollHeight, scrollWidth } = card.firstChild;
    if (scrollHeight <= card.clientHeight && scrollWidth <= card.clientWidth) fitting = size;
    else tooLarge = size;
  }
  card.style.fontSize = `${fitting}px`;
}
