// What the operator reads and can do at each moment: a heading, a line of text, and the buttons.

const SPEAKERS = { none: "No hints reach her.", wizard: "You give the hints." };
const PAUSES = { operator: "Paused", probe: "Frozen for a probe", crash: "Paused after a crash", suspended: "Paused, as tomcom stood still" };

function between({ upcoming, session, inviting, declined, asks_video: video }, { button, confirming }) {
  if (inviting) {
    const signed = confirming(
      "Consent on paper",
      "Recording begins with this. Go on only if she has signed the form.",
      "She has signed",
      { do: "paper" },
      video && "video",
    );
    return {
      title: "Consent",
      text: "The form is on her screen. Nothing is recorded until she agrees.",
      buttons: [button("Consent on paper…", signed), button("Cancel", { do: "decline" })],
    };
  }
  if (session?.debriefing) {
    const otherwise = confirming(
      "Go on without her confirmation?",
      "Do so only if she has read the page or was told what it says, or if she has left. It then leaves her screen.",
      "Go on",
      { do: "debriefed" },
      "reason",
    );
    return {
      title: "Debriefing",
      text: `${session.pseudonym}: ${session.status}. Her debriefing is on her screen, and she has yet to confirm it.`,
      buttons: [button("Go on without…", otherwise, { style: "aside" })],
    };
  }
  const invite = button("Next participant", { do: "invite" }, { style: "go" });
  if (declined && upcoming) {
    return {
      title: "She did not agree",
      text: `Nothing was recorded. Next is still ${upcoming[0]}.`,
      buttons: [invite],
    };
  }
  const last = session ? `${session.pseudonym}: ${session.status}. ` : "";
  if (!upcoming) {
    const text = `${last}Every slot is taken. Make the report with \`tomcom study report\`.`;
    return { title: "The study is complete", text, buttons: [] };
  }
  return {
    title: `Next is ${upcoming[0]}`,
    text: `${last}The next slot is ${upcoming[1]}.`,
    buttons: [invite],
  };
}

function trial({ hints, method, watching, live, obstacle, resting, probe }, { button, confirming }) {
  const speaker = SPEAKERS[hints] ?? `The policy ${hints} gives the hints.`;
  const over = ["finished", "time up"].includes(live.reason);
  let state = obstacle || (resting ? "It starts by itself in a moment." : "Ready.");
  if (live.started) state = `${PAUSES[live.reason] ?? `Paused: ${live.reason}`}. ${obstacle}`;
  if (live.running) state = "Running.";
  if (over) state = "Over. Saving the recording…";
  const pass = confirming(
    "Skip the rest of this probe?",
    "The answers that she has confirmed count, and so does the trial. It waits until you continue it.",
    "Skip",
    { do: "skip_probe", item: probe },
    "reason",
  );
  const stuck = obstacle || live.running || over;
  return {
    text: `${state} ${watching ? "" : speaker} ${method}`,
    buttons: [
      button(live.started ? "Continue" : "Start", { do: "go" }, { style: "go", disabled: stuck }),
      button("Pause", { do: "pause" }, { style: "warn", disabled: !live.running && !resting && !probe, "data-key": "Esc" }),
      ...(probe ? [button("Skip the questions…", pass, { style: "aside" })] : []),
    ],
  };
}

function calibration({ check }, { button }) {
  return {
    text: check.text ?? "Put the glasses on her, and let her face the screen.",
    buttons: [
      button(check.text ? "Check again" : "Check the tracker", { do: "calibrate" }, { style: check.passed ? "" : "go" }),
      button("Accept", { do: "accept" }, { style: "go", disabled: !check.passed }),
    ],
  };
}

function reading({ kind, answered: [given, all] }, { button }) {
  if (kind !== "page") return { text: `She has answered ${given} of ${all} questions.`, buttons: [] };
  return { text: "She is reading.", buttons: [button("Turn the page", { do: "next" })] };
}

export function situation(view, tools) {
  const { button, confirming } = tools;
  const { session } = view;
  const stage = session?.stage;
  if (!stage) return between(view, tools);
  if (session.calibrating) {
    const text = "Nine dots appear once she, or you, clicks her screen.";
    return { title: "Checking the eye tracker", text, buttons: [button("Cancel", { do: "cancel" })] };
  }
  let now = reading(stage, tools);
  if (stage.kind === "trial") now = trial(stage, tools);
  if (stage.kind === "calibration") now = calibration(session, tools);
  const skip = confirming(
    stage.practice ? "Skip all further practice?" : `Skip “${stage.title}”?`,
    stage.kind === "trial"
      ? "The trial waits while you decide. If you skip it, it counts in no result, and she cannot come back to it."
      : "What was recorded stays, but she cannot come back to it.",
    "Skip",
    { do: "skip" },
    "reason",
  );
  const end = confirming(
    `End the session of ${session.pseudonym} early?`,
    "Her data stay, but a trial that is cut short counts in no result. " +
      "Her slot goes to the next participant. This cannot be undone.",
    "End the session",
    { do: "end" },
    "reason",
  );
  const buttons = [...now.buttons, button("Skip…", skip, { style: "aside" }), button("End early…", end)];
  return { title: stage.title, text: now.text, buttons };
}
