// The participant's screen: consent, instructions and questions, and the trial in a frame.

import { html, put, redraw } from "/web/dom.js";
import { question, typed } from "./items.js";
import { Line } from "./line.js";
import { prose } from "./prose.js";
import { scenes } from "./scenes.js";

// A new page takes no click for this long, so that a double click cannot turn two.
const SETTLE_MS = 500;
const RETRY_MS = 1000;
const TYPING_MS = 300;
const STILL_OPEN = "input:invalid, .required:not(.answered) :is(input, textarea)";

const [stage, sheet, warning] = ["stage", "sheet", "unsaved"].map((id) =>
  document.getElementById(id),
);
const unsaved = new Map(); // by item: the latest answer that the disk has not confirmed
let questions = new Map();
let list, buttons, shownAt, timer;
let [saving, failing] = [false, false];
const line = new Line(draw);
const drawScenes = scenes(line);

function answer(item, value) {
  unsaved.set(item.id, { do: "answer", key: line.view.key, item: item.id, value });
  clearTimeout(timer);
  if (typed(item)) timer = setTimeout(save, TYPING_MS);
  else save();
  draw();
}

async function save() {
  if (saving) return;
  saving = true;
  while (unsaved.size) {
    const [request] = unsaved.values();
    failing = (await line.ask(request)).failed;
    if (!failing && unsaved.get(request.item) === request) unsaved.delete(request.item);
    draw();
    if (failing) await new Promise((done) => setTimeout(done, RETRY_MS));
  }
  saving = false;
}

// It stays in the order of Tab while it waits, or the focus would leave the page.
function button(label, style, request) {
  const element = html("button", { class: style, "aria-disabled": "true" }, label);
  const { key } = line.view;
  element.addEventListener("click", async () => {
    if (element.ariaDisabled === "true") return list.querySelector(STILL_OPEN)?.focus();
    failing = (await line.ask({ key, ...request() })).failed;
    draw();
  });
  buttons.push(element);
  return element;
}

function build({ show, title, text, video, words }) {
  [list, questions, buttons, shownAt] = [html("div"), new Map(), [], performance.now()];
  failing = false;
  list.addEventListener("focusout", save);
  setTimeout(draw, SETTLE_MS + 20);
  scrollTo(0, 0);
  const page = [html("h1", { tabindex: -1 }, title), prose(text), list];
  if (show === "wait") return [page, html("p", { class: "wait" }, words.wait)];
  if (show === "page") {
    return [page, html("footer", {}, button(words.next, "main", () => ({ do: "next" })))];
  }
  if (show === "debriefing") {
    return [page, html("footer", {}, button(words.read, "main", () => ({ do: "next" })))];
  }
  if (show !== "consent") return page;
  const box = html("input", { type: "checkbox" });
  return [
    page,
    video && html("label", { class: "video" }, box, html("span", {}, video, html("i", {}, words.optional))),
    html(
      "footer",
      {},
      button(words.decline, "", () => ({ do: "decline" })),
      button(words.agree, "main", () => ({ do: "consent", video: box.checked })),
    ),
  ];
}

// A question that stands is never rebuilt, so that she keeps her place in it.
function drawQuestions(items, words) {
  for (const [id, { element }] of questions) {
    if (!items.some((item) => item.id === id)) {
      element.remove();
      questions.delete(id);
    }
  }
  items.forEach((item, i) => {
    if (!questions.has(item.id)) {
      questions.set(item.id, question(item, words, (value) => answer(item, value)));
      list.insertBefore(questions.get(item.id).element, list.children[i] ?? null);
    }
    // Unless an answer is on its way, the page shows what is on the disk: another tab may change it.
    const { element, show } = questions.get(item.id);
    const pending = unsaved.get(item.id);
    show(pending?.key === line.view.key ? pending.value : item.value);
    element.classList.toggle("saved", item.value !== null && !pending && item.tick !== false);
  });
}

function frame(src, { title, language }) {
  const element = html("iframe", { src, title });
  element.addEventListener("load", () => element.contentDocument?.documentElement.setAttribute("lang", language));
  return element;
}

function draw() {
  if (!line.view) return;
  let view = line.view;
  const framed = view.show === "trial" || view.show === "targets";
  if (framed && !line.connected) view = { ...view, show: "wait", title: view.words.paused, text: "" };

  // The frame is loaded before the start, so that the trial is there at once.
  const src = view.show === "targets" ? "/targets" : "/participant";
  redraw(stage, [view.frame, src], () => view.frame && frame(src, view));
  drawScenes();
  document.documentElement.lang = view.language;
  const visible = framed && line.connected;
  document.body.classList.toggle("framed", visible);
  if (visible && document.activeElement !== stage.firstChild) stage.firstChild?.focus();

  const items = view.items ?? [];
  redraw(sheet, [view.key, view.show, view.title], () => build(view));
  if (!visible && !sheet.contains(document.activeElement)) sheet.querySelector("h1")?.focus({ preventScroll: true });
  drawQuestions(items, view.words);
  const open = unsaved.size || list.querySelector(STILL_OPEN) || items.some((item) => item.value === null && !item.optional);
  const ready = line.connected && !open && performance.now() - shownAt >= SETTLE_MS;
  for (const each of buttons) each.ariaDisabled = !ready;
  warning.hidden = !(failing || (!line.connected && buttons.length));
  put(warning, failing ? view.words.unsaved : view.words.wait);
}

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
