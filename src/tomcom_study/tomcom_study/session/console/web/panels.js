// The console's lesser panels. Each gives its content.

import { html, words } from "/web/dom.js";

const MARKS = { done: "✓", skipped: "–", "ended early": "–", excluded: "✕", now: "▸" };
const heading = (title, note) =>
  html("header", {}, html("h2", {}, title), html("span", { class: "note" }, note));
const row = (style, mark, text, remark, ...more) =>
  html(
    "li",
    { class: style },
    html("b", {}, mark),
    html("span", {}, text, remark && html("small", {}, remark), more),
  );

export function banner({ study, session, setup, screen_url: url }, muted) {
  const tag = (text) => html("span", { class: "tag" }, text);
  return [
    html("h1", {}, study),
    session && html("b", { class: "who" }, session.pseudonym),
    session?.group && tag(`Group ${session.group}`),
    html("span", { class: "quiet address" }, `Participant's screen: ${url}`),
    muted && html("span", { class: "tag bad" }, "Click anywhere to let alarms sound"),
    session?.stage && session.video && tag("Scene video is kept"),
    setup.mouse && tag("Mouse and keys"),
    setup.stand_ins && tag("Rehearsal: simulated person, stand-ins"),
    setup.played && tag("Played: counts in no result"),
  ];
}

function stageRow(pseudonym, { id, title, state, remark, scored }, { button, confirming }) {
  const ruling = (verb, text) => {
    const request = { do: verb.toLowerCase(), key: pseudonym, item: id };
    const question = confirming(`${verb} “${title}” of ${pseudonym}?`, text, verb, request, "reason");
    return button(`${verb}…`, question);
  };
  const fate = ["skipped", "ended early", "excluded"].includes(state) && state;
  return row(
    fate ? "skipped" : state,
    MARKS[state],
    title,
    [fate, remark].filter(Boolean).join(": "),
    scored && state === "done" && ruling("Exclude", "Its data stay, but count in no result. The report shows your reason."),
    state === "excluded" && ruling("Include", "It counts again. The report shows both of your reasons."),
  );
}

export function progress({ session, roster, played, trials, planned, setup }, tools) {
  if (session?.stage) {
    const rows = session.stages.map((stage) => stageRow(session.pseudonym, stage, tools));
    return [heading("Session"), html("ol", { class: "content" }, rows)];
  }
  const own = roster.filter(([name]) => played.includes(name) === setup.played);
  const through = own.filter(([, , status]) => ["complete", "incomplete"].includes(status)).length;
  const rows = roster.map(([name, assignment, status]) => {
    const state = status === "complete" ? "done" : "skipped";
    const hers = trials[name].map((stage) => stageRow(name, stage, tools));
    const list = html("details", { "data-who": name }, html("summary", {}, "Trials"), html("ol", {}, hers));
    const text = `${name}: ${status}${played.includes(name) ? ", played" : ""}`;
    return row(state, MARKS[state], text, assignment, list);
  });
  return [heading("Participants", `${through} of ${planned}`), html("ol", { class: "content" }, rows)];
}

export function health({ health, setup, arm, session }, { button, confirming }) {
  const rows = health.map(([name, problem]) =>
    row(problem ? "unwell" : "done", problem ? "!" : "✓", name, problem),
  );
  const confirm = confirming(
    "Let the arm move?",
    `${arm.proposal} Look at the arm: nobody may be in its reach, and nothing in its way.`,
    "The workspace is clear",
    { do: "confirm", proposal: arm.proposal },
  );
  const restart = confirming(
    "Restart the nodes and drivers?",
    "The trial pauses, and comes back as it was.",
    "Restart",
    { do: "restart" },
  );
  const stage = session?.stage;
  const trial = stage?.kind === "trial";
  const armWaits = stage && setup.motion && !arm.ready;
  return [
    heading("Health"),
    html("ul", {}, rows),
    armWaits && button("Confirm the arm…", confirm, { style: "warn", disabled: !arm.proposal }),
    armWaits && arm.answer && html("p", {}, arm.answer),
    trial && session.check.text && html("p", { class: "quiet" }, `Eye tracker: ${session.check.text}`),
    stage &&
      html(
        "footer",
        {},
        trial && setup.tracker && button("Check the tracker", { do: "calibrate" }, { disabled: stage.live.running }),
        button("Restart nodes…", restart),
      ),
  ];
}

export function hotkeys({ hotkeys, live }, { button }) {
  const last = live.sent?.at(-1);
  const fate = last && `${words(last.name)}: ${last.fate}. ${last.why}`;
  const keys = hotkeys.map(([name, key, text]) =>
    button(
      [key && html("kbd", {}, key), html("span", {}, words(name))],
      { do: "hint", text: name },
      { disabled: !live.running, title: text, "data-hint": name },
    ),
  );
  return [
    html("header", {}, html("h2", {}, "Hints"), html("span", { class: `note ${last?.fate}` }, fate)),
    html("div", { class: "keys" }, keys),
  ];
}

export function notes({ notes }) {
  return notes.toReversed().map(([time, text]) => {
    const when = new Date(time).toLocaleTimeString([], { timeStyle: "short" });
    return html("li", {}, html("span", { class: "quiet" }, `${when} `), text);
  });
}
