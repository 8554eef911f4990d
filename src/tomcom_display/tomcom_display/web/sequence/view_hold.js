// Holding a view's button. The filter takes the press as seen, so it is sent only after the delay.

export function viewHold(changed) {
  let down = null; // the key or pointer that went down last, while it is down
  let holder = null; // the one that holds a view
  let timer;

  function letGo() {
    clearTimeout(timer);
    holder = null;
    changed();
  }

  function release(what) {
    if (down === what) down = null;
    if (holder === what) letGo();
  }

  addEventListener("keydown", ({ code }) => (down = code), true);
  addEventListener("keyup", ({ code }) => release(code), true);
  addEventListener("pointerdown", ({ pointerId }) => (down = pointerId), true);
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, ({ pointerId }) => release(pointerId), true);
  }
  addEventListener("blur", () => {
    down = null;
    letGo();
  });

  return {
    /** Call `send` if she still holds the button after `seconds`. */
    hold(seconds, send) {
      letGo();
      const ready = () => {
        timer = undefined;
        send();
      };
      holder = down;
      if (seconds > 0) timer = setTimeout(ready, 1000 * seconds);
      else ready();
    },
    held: () => holder !== null && timer === undefined,
  };
}
