// The panes: one side alone, all side by side, or a wipe. They zoom and pan together.

import { byId, element, fill } from "./dom.js";
import { drawLayer, drawMarker, drawSpots } from "./draw.js";
import { Viewport } from "./viewport.js";

/**
 * @import { Layers, Side } from "./layers.js"
 * @import { Point } from "./types.js"
 */

/** @typedef {Side | "beside" | "wipe"} Mode */

const TITLES = { expected: "Expected", actual: "Actual", difference: "Difference" };
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;

export class Stage {
  viewport = new Viewport();
  /** @type {Point | null} */
  marked = null;
  showsMarkers = true;
  /** Told of the texel under the pointer. */
  onHover = (/** @type {Point | null} */ _texel) => {};
  onPick = (/** @type {Point} */ _texel) => {};

  #root = byId("stage", HTMLElement);
  /** @type {Layers | null} */
  #layers = null;
  /** @type {{ canvas: HTMLCanvasElement, sides: Side[] }[]} A wipe's one pane has two sides. */
  #panes = [];
  #wipe = element("div", { className: "wipe", role: "slider", ariaLabel: "Wipe", tabIndex: 0 });
  #wipeShare = 0.5;
  #frame = 0;

  constructor() {
    new ResizeObserver(() => this.#arrange()).observe(this.#root);
    this.#wipe.onpointerdown = (event) => this.#wipe.setPointerCapture(event.pointerId);
    this.#wipe.onpointermove = (event) => {
      const { left, width } = this.#root.getBoundingClientRect();
      if (this.#wipe.hasPointerCapture(event.pointerId))
        this.#wipeTo((event.clientX - left) / width);
    };
    this.#wipe.onkeydown = (event) => {
      const step = { ArrowLeft: -0.02, ArrowRight: 0.02 }[event.key];
      if (!step) return;
      event.stopPropagation();
      this.#wipeTo(this.#wipeShare + step);
    };
    this.#wipeTo(0.5);
  }

  /**
   * @param {Layers} layers
   * @param {Mode} mode
   */
  show(layers, mode) {
    const { viewport } = this;
    const { width, height } = layers.comparison;
    viewport.pictureSize = [width, height];
    this.#layers = layers;
    /** @type {Side[][]} */
    const panes =
      mode === "beside"
        ? layers.sides.map((side) => [side])
        : [mode === "wipe" ? ["expected", "actual"] : [mode]];
    this.#panes = panes.map((sides) => ({ canvas: this.#makeCanvas(sides), sides }));
    const figures = this.#panes.map(({ canvas, sides }) => {
      const titles = sides.map((side) => element("span", {}, TITLES[side]));
      return element("figure", {}, canvas, element("figcaption", {}, ...titles));
    });
    fill(this.#root, ...figures, mode === "wipe" && this.#wipe);
    this.#arrange();
  }

  /** @param {string} reason Why there is nothing to see. */
  showNothing(reason) {
    this.#layers = null;
    this.#panes = [];
    fill(this.#root, element("p", { className: "empty" }, reason));
  }

  /** Draws at the next frame, however often it is asked before then. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  /** Puts the panes in a row or in a column, whichever shows the picture larger. */
  #arrange() {
    const { viewport } = this;
    const count = this.#panes.length;
    if (count === 0) return;
    const { width, height } = this.#root.getBoundingClientRect();
    const [across, down] = [width / viewport.pictureSize[0], height / viewport.pictureSize[1]];
    const isStacked = Math.min(across, down / count) > Math.min(across / count, down);
    this.#root.classList.toggle("stacked", isStacked);
    const { clientWidth, clientHeight } = this.#panes[0].canvas;
    viewport.paneSize = [clientWidth, clientHeight];
    if (viewport.isFitted) viewport.fit();
    this.#draw();
  }

  #draw() {
    const { viewport } = this;
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const [width, height] = viewport.paneSize;
    for (const { canvas, sides } of this.#panes) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
      const context = canvas.getContext("2d");
      if (!context || !this.#layers) continue;
      context.scale(devicePixelRatio, devicePixelRatio);
      const borders = sides.length === 1 ? [0, width] : [0, width * this.#wipeShare, width];
      for (const [index, side] of sides.entries()) {
        const layer = this.#layers.get(side);
        context.save();
        context.rect(borders[index], 0, borders[index + 1] - borders[index], height);
        context.clip();
        if (layer) drawLayer(context, viewport, layer);
        context.restore();
        context.beginPath();
      }
      if (!this.showsMarkers) continue;
      if (sides[0] === "difference") drawSpots(context, viewport, this.#layers.comparison.spots);
      if (this.marked) drawMarker(context, viewport, this.marked);
    }
    fill(byId("zoom", HTMLElement), `${Math.round(viewport.zoom * 100)}%`);
  }

  /** @param {number} share Of the width. */
  #wipeTo(share) {
    this.#wipeShare = Math.min(Math.max(share, 0), 1);
    this.#wipe.style.left = `${this.#wipeShare * 100}%`;
    this.#wipe.ariaValueNow = String(Math.round(this.#wipeShare * 100));
    this.redraw();
  }

  /** @param {Side[]} sides */
  #makeCanvas(sides) {
    const { viewport } = this;
    const canvas = element("canvas", { role: "img", ariaLabel: sides.join(" and ") });
    const texelUnder = (/** @type {MouseEvent} */ event) => {
      const [x, y] = viewport.toPicture(pointOf(event, canvas));
      /** @type {Point} */
      const texel = [Math.floor(x), Math.floor(y)];
      return this.#layers?.comparison.contains(texel) ? texel : null;
    };
    /** @type {Point} */
    let last = [0, 0];
    let isDrag = false;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      [last, isDrag] = [[event.clientX, event.clientY], false];
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return this.onHover(texelUnder(event));
      /** @type {Point} */
      const moved = [event.clientX - last[0], event.clientY - last[1]];
      isDrag ||= Math.hypot(...moved) >= CLICK_PIXELS;
      if (!isDrag) return;
      last = [event.clientX, event.clientY];
      viewport.dragBy(moved);
      this.redraw();
    };
    canvas.onclick = (event) => {
      const texel = texelUnder(event);
      if (texel && !isDrag) this.onPick(texel);
    };
    canvas.onpointerleave = () => this.onHover(null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      viewport.zoomBy(2 ** (-pixels / 200), pointOf(event, canvas));
      this.redraw();
    };
    return canvas;
  }
}

/**
 * Some events give fractions of a pixel and some don't, so none is kept.
 * @param {MouseEvent} event
 * @param {Element} pane
 * @returns {Point}
 */
function pointOf({ clientX, clientY }, pane) {
  const { left, top } = pane.getBoundingClientRect();
  return [Math.floor(clientX) - left, Math.floor(clientY) - top];
}
