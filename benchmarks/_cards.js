// Notes when each hint's card enters the page, and when its words first reach the screen.
// Element Timing's renderTime is the presentation of the first frame that holds them.

window.cards = [];

new MutationObserver(() => {
  for (const card of document.querySelectorAll(".notice:not([elementtiming])")) {
    const noted = { name: card.dataset.hint, added: performance.now(), painted: null };
    card.setAttribute("elementtiming", window.cards.push(noted) - 1);
    // Words that fade in cannot be read in their first frame.
    const fades = ({ effect }) => effect.getKeyframes().some((frame) => "opacity" in frame);
    requestAnimationFrame(() => {
      noted.fades = card.getAnimations({ subtree: true }).some(fades);
    });
  }
  // Also the parts of a card that has been drawn anew.
  for (const part of document.querySelectorAll(".notice :not([elementtiming])")) {
    part.setAttribute("elementtiming", part.closest(".notice").getAttribute("elementtiming"));
  }
}).observe(document, { childList: true, subtree: true });

new PerformanceObserver((list) => {
  for (const { name, identifier, renderTime } of list.getEntries()) {
    if (name === "text-paint") window.cards[identifier].painted ??= renderTime;
  }
}).observe({ type: "element" });
