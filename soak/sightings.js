// Runs before the participant's page, and notes when each hint's card is really in it.

(() => {
  window.sightings = {};
  let posted = [];

  // A card bears only its hint's name. The id and the time allowed are in the page's feed.
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => (posted = JSON.parse(data).hints ?? posted));
    }
  };

  function look() {
    const now = Date.now() / 1000;
    for (const card of document.querySelectorAll("[data-hint]")) {
      // A card that outlives its hint stays that hint's.
      card.hint = posted.findLast(({ name }) => name === card.dataset.hint) ?? card.hint;
      const { id = "", seconds = 0 } = card.hint ?? {};
      (window.sightings[id] ??= { id, seconds, first: now }).last = now;
    }
  }

  new MutationObserver(look).observe(document, { childList: true, subtree: true });
  setInterval(look, 200);
})();
