// Which part of a picture the panes show. Lengths on the screen are in CSS pixels.

/** @import { Point } from "./types.js" */

const MOST_ZOOM = 256;
const MARGIN_PIXELS = 12;

export class Viewport {
  /** @type {Point} */
  paneSize = [1, 1];
  /** @type {Point} */
  pictureSize = [1, 1];
  /** @type {Point} The point of the picture that is in the middle of each pane. */
  centre = [0, 0];
  /** The pixels that one texel takes. */
  zoom = 1;
  /** Whether it shows the whole picture, and will go on doing so when the panes change size. */
  isFitted = true;

  fit() {
    const zoom = this.#fittingZoom();
    // A whole number keeps the texels of a small picture the same size as each other.
    this.zoom = zoom >= 3 ? Math.floor(zoom) : zoom;
    this.centre = [this.pictureSize[0] / 2, this.pictureSize[1] / 2];
    this.isFitted = true;
  }

  /**
   * @param {Point} centre
   * @param {number} zoom
   */
  look(centre, zoom = this.zoom) {
    this.zoom = this.#allowed(zoom);
    this.centre = onBothAxes((axis) => Math.min(Math.max(centre[axis], 0), this.pictureSize[axis]));
    this.isFitted = false;
  }

  /**
   * @param {number} factor
   * @param {Point} still The point of a pane that stays where it is.
   */
  zoomBy(factor, still) {
    const [anchor, zoom] = [this.toPicture(still), this.#allowed(this.zoom * factor)];
    const offset = onBothAxes((axis) => (still[axis] - this.paneSize[axis] / 2) / zoom);
    this.look([anchor[0] - offset[0], anchor[1] - offset[1]], zoom);
  }

  /** @param {Point} pixels */
  dragBy(pixels) {
    this.look(onBothAxes((axis) => this.centre[axis] - pixels[axis] / this.zoom));
  }

  /** @param {Point} point */
  toPane(point) {
    return onBothAxes(
      (axis) => (point[axis] - this.centre[axis]) * this.zoom + this.paneSize[axis] / 2,
    );
  }

  /** @param {Point} point */
  toPicture(point) {
    return onBothAxes(
      (axis) => (point[axis] - this.paneSize[axis] / 2) / this.zoom + this.centre[axis],
    );
  }

  /** @param {Point} point Of the picture. */
  shows(point) {
    return this.toPane(point).every((pixels, axis) => pixels >= 0 && pixels <= this.paneSize[axis]);
  }

  #fittingZoom() {
    const room = onBothAxes((axis) => Math.max(1, this.paneSize[axis] - 2 * MARGIN_PIXELS));
    return Math.min(room[0] / this.pictureSize[0], room[1] / this.pictureSize[1], MOST_ZOOM);
  }

  /** @param {number} zoom */
  #allowed(zoom) {
    return Math.min(Math.max(zoom, Math.min(1, this.#fittingZoom() / 2)), MOST_ZOOM);
  }
}

/**
 * @param {(axis: number) => number} part
 * @returns {Point}
 */
function onBothAxes(part) {
  return [part(0), part(1)];
}
