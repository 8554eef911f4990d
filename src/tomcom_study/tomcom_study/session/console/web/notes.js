// The box for notes. A draft belongs to the person whose session was shown while it was typed.

export function noteBox(box, line, { ask, tell }) {
  let draft; // { about, id, text }
  let sending = false;
  let store; // its name in the tab's storage

  function keep(next) {
    draft = next;
    if (draft) sessionStorage[store] = JSON.stringify(draft);
    else delete sessionStorage[store];
  }

  const request = ({ about, id, text }) => ({ do: "note", key: about, item: id, text });

  // The session has moved on, so what was left in the box is filed under the one it is about.
  async function fileLeftover() {
    const { about } = draft;
    box.value = "";
    sending = box.readOnly = true;
    const { error, failed } = await line.ask(request(draft));
    if (!failed) {
      keep(null);
      tell(error ? `The unsent note about ${about} is discarded.` : `The unsent note is saved under ${about}.`);
    }
    setTimeout(() => {
      sending = box.readOnly = false;
      draw();
    }, failed ? 1000 : 0);
  }

  box.addEventListener("input", () => {
    const about = line.view.session?.pseudonym;
    keep(about && box.value.trim() ? { about, id: draft?.id ?? crypto.randomUUID(), text: box.value } : null);
  });
  box.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (sending || !draft) return;
    sending = box.readOnly = true;
    if (await ask(request(draft))) {
      keep(null);
      box.value = "";
      box.blur(); // so that the next key is a hotkey again
    }
    sending = box.readOnly = false;
  });

  function draw() {
    const { plan, session } = line.view;
    if (store !== `note ${plan}`) {
      store = `note ${plan}`;
      draft = JSON.parse(sessionStorage[store] ?? "null");
      box.value = draft?.text ?? "";
    }
    if (!draft || sending) return;
    if (draft.about !== session?.pseudonym) fileLeftover();
    // It was saved, although the answer got lost or came after a reload.
    else if (session.notes.some(([, text, id]) => id === draft.id && text === draft.text)) {
      keep(null);
      box.value = "";
    }
  }

  return { draw };
}
