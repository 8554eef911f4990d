// Buttons, and the question that comes before anything that cannot be undone.

import { html, put } from "/web/dom.js";

const REFUSAL_MS = 6000;
const RULINGS = ["exclude", "include"];

export function controls(line) {
  const dialog = document.getElementById("question");
  const refusal = document.getElementById("refusal");
  const late = html("p", { class: "bad" }, "The trial has just come to its end. If you skip it, it does not count.");
  let timer, asked;

  function tell(text) {
    put(refusal, text);
    clearTimeout(timer);
    timer = setTimeout(() => put(refusal), REFUSAL_MS);
  }

  async function ask(request) {
    const { error } = await line.ask(request);
    tell(error);
    return !error;
  }

  /** `action` is a request or a function. A request is for the moment of drawing, not of the click. */
  function button(label, action, { style, disabled, ...more } = {}) {
    const { key } = line.view;
    const element = html("button", { class: style, disabled: Boolean(disabled), ...more }, label);
    element.addEventListener("click", (event) => {
      element.blur();
      // The second half of a double click may land on the button that came next.
      if (event.detail > 1) return;
      if (typeof action === "function") action();
      else ask({ key, ...action });
    });
    return element;
  }

  /** `field` is "reason", "video" or nothing. The question hides Pause, so asking it pauses. */
  function confirming(title, text, label, request, field) {
    return () => {
      const { key } = line.view;
      const input = html("input", field === "video" ? { type: "checkbox" } : { maxlength: 1000 });
      input.required = RULINGS.includes(request.do);
      asked = { key, ...request };
      if (line.view.session?.stage) ask({ do: "pause" });
      const send = () => {
        if (!input.reportValidity()) return;
        dialog.close();
        ask({ key, ...request, ...(field === "video" ? { video: input.checked } : { text: input.value }) });
      };
      put(
        dialog,
        html("h2", {}, title),
        html("p", {}, text),
        late,
        field === "reason" && html("label", { class: "reason" }, "Reason, without names", input),
        field === "video" && html("label", {}, input, " She also agreed to scene video"),
        html("footer", {}, button("Cancel", () => dialog.close()), button(label, send, { style: "warn" })),
      );
      dialog.showModal();
      review();
    };
  }

  /** An open question stays only while its answer would still be carried out. */
  function review() {
    if (!dialog.open) return;
    const { key, session, arm } = line.view;
    if (asked.do === "confirm" && asked.proposal !== arm.proposal) {
      dialog.close();
      tell("The arm's move has changed, so nothing was confirmed. Look at it again.");
      return;
    }
    late.hidden = !(asked.do === "skip" && asked.key === session?.just_over);
    const goesOn = asked.do === "end" && session?.stage && asked.key.startsWith(`${session.pseudonym}/`);
    if (asked.key === key || !late.hidden || goesOn || RULINGS.includes(asked.do)) return;
    dialog.close();
    tell("The session has moved on, so nothing was done.");
  }

  return { ask, tell, button, confirming, review };
}
