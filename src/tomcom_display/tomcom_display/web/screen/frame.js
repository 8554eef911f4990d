// The frame that scales the stage to fit, with the eye tracker's markers round it if there are any.

import { html, put, redraw, svg } from "../dom.js";
import { HEIGHT, WIDTH } from "./stage.js";

function marker({ x, y, side, cells }) {
  const squares = cells.flatMap((row, down) =>
    row.map((black, across) => (black ? `M${across} ${down}h1v1h-1z` : "")),
  );
  // One path, so that no seams show between the cells.
  return svg("path", {
    d: squares.join(""),
    transform: `translate(${x - side / 2} ${y - side / 2}) scale(${side / cells.length})`,
  });
}

export class Frame {
  stage = html("div", { class: "stage", style: { width: `${WIDTH}px`, height: `${HEIGHT}px` } });
  #border = html("div", { class: "border" });
  #element = html("div", { class: "frame" }, this.#border, this.stage);
  #size = [WIDTH, HEIGHT];

  constructor(root) {
    put(root, this.#element);
    new ResizeObserver(() => this.#fit()).observe(this.#element);
    // A ResizeObserver does not fire for printing.
    matchMedia("print").addEventListener("change", () => this.#fit());
  }

  /** The border is centred on the stage and scales with it, so both fit at any window size. */
  mark(border) {
    redraw(this.#border, border, () => {
      const [width, height] = (this.#size = border?.size ?? [WIDTH, HEIGHT]);
      this.#element.classList.toggle("marked", Boolean(border));
      this.#fit();
      const viewBox = [(WIDTH - width) / 2, (HEIGHT - height) / 2, width, height].join(" ");
      return border && svg("svg", { width, height, viewBox }, border.markers.map(marker));
    });
  }

  #fit() {
    const { width, height } = this.#element.getBoundingClientRect();
    const scale = Math.min(width / this.#size[0], height / this.#size[1]);
    this.stage.style.scale = this.#border.style.scale = scale;
  }
}
