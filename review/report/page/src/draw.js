// Draws one pane: a layer's texels, their numbers once there is room, and the markers.

/**
 * @import { Spot } from "./comparison.js"
 * @import { Point } from "./types.js"
 * @import { Viewport } from "./viewport.js"
 */

/**
 * The expected picture, the actual one or their difference, ready to be drawn.
 * @typedef {object} Layer
 * @property {OffscreenCanvas} canvas
 * @property {ImageData} image What the canvas holds.
 * @property {(x: number, y: number) => string[]} lines What to write on a texel.
 * @property {(step: number) => OffscreenCanvas} [shrunk] With one pixel for each square of `step` texels.
 */

/** The zooms from which texels are outlined, and have their values written on them. */
const GRID_ZOOM = 12;
export const VALUES_ZOOM = 64;
const MARKER = "#ffe14d";
const RING_PIXELS = 13;
/** More rings than this would hide the picture. */
const MOST_RINGS = 64;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Layer} layer
 */
export function drawLayer(context, viewport, layer) {
  const { zoom } = viewport;
  const [left, top] = viewport.toPicture([0, 0]).map((it) => Math.max(0, Math.floor(it)));
  const limits = [layer.image.width, layer.image.height];
  const [right, bottom] = viewport
    .toPicture(viewport.paneSize)
    .map((it, axis) => Math.min(limits[axis], Math.ceil(it)));
  const [across, down, [x, y]] = [right - left, bottom - top, viewport.toPane([left, top])];
  if (across <= 0 || down <= 0) return;
  const step = Math.ceil(1 / (zoom * devicePixelRatio));
  if (step > 1 && layer.shrunk) {
    const [shrunk, scale] = [layer.shrunk(step), step * zoom];
    context.imageSmoothingEnabled = false;
    context.drawImage(
      shrunk,
      ...viewport.toPane([0, 0]),
      shrunk.width * scale,
      shrunk.height * scale,
    );
    return;
  }
  context.imageSmoothingEnabled = step > 1;
  context.drawImage(layer.canvas, left, top, across, down, x, y, across * zoom, down * zoom);

  if (zoom < GRID_ZOOM) return;
  context.fillStyle = "#80808040";
  for (let at = 0; at <= across; at++)
    context.fillRect(Math.round(x + at * zoom), y, 1, down * zoom);
  for (let at = 0; at <= down; at++)
    context.fillRect(x, Math.round(y + at * zoom), across * zoom, 1);

  if (zoom < VALUES_ZOOM) return;
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++)
      writeOn(context, viewport, layer, [column, row]);
  }
}

/**
 * Rings each spot that is too small to notice.
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Spot[]} spots
 */
export function drawSpots(context, viewport, spots) {
  context.beginPath();
  for (const { left, top, right, bottom } of spots.slice(0, MOST_RINGS)) {
    if (Math.max(right - left, bottom - top) * viewport.zoom > RING_PIXELS) continue;
    const [x, y] = viewport.toPane([(left + right) / 2, (top + bottom) / 2]);
    context.moveTo(x + RING_PIXELS, y);
    context.arc(x, y, RING_PIXELS, 0, 2 * Math.PI);
  }
  strokeTwice(context, "#ff7a7a");
}

/**
 * Marks a texel with a ring, or a frame once it is large, and lines that lead the eye to it.
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Point} texel
 */
export function drawMarker(context, viewport, [column, row]) {
  const [x, y] = viewport.toPane([column + 0.5, row + 0.5]);
  context.beginPath();
  if (viewport.zoom < GRID_ZOOM) {
    context.arc(x, y, RING_PIXELS, 0, 2 * Math.PI);
    for (const [across, down] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      context.moveTo(x + across * RING_PIXELS, y + down * RING_PIXELS);
      context.lineTo(x + across * RING_PIXELS * 2.5, y + down * RING_PIXELS * 2.5);
    }
  } else {
    const half = viewport.zoom / 2 + 1;
    context.rect(x - half, y - half, 2 * half, 2 * half);
  }
  strokeTwice(context, MARKER);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Layer} layer
 * @param {Point} texel
 */
function writeOn(context, viewport, { image, lines }, [column, row]) {
  const at = 4 * (row * image.width + column);
  const isLight =
    0.25 * image.data[at] + 0.65 * image.data[at + 1] + 0.1 * image.data[at + 2] > 135;
  const [x, y] = viewport.toPane([column + 0.5, row + 0.5]);
  const pixels = Math.min(14, Math.max(10, viewport.zoom / 9));
  context.font = `${pixels}px ui-monospace, Menlo, Consolas, monospace`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillStyle = isLight ? "#000" : "#fff";
  lines(column, row).forEach((line, index, all) => {
    const down = (index - (all.length - 1) / 2) * 1.25 * pixels;
    context.fillText(line, x, y + down, viewport.zoom - 6);
  });
}

/**
 * With a dark edge, so that it shows on any picture.
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 */
function strokeTwice(context, colour) {
  Object.assign(context, { strokeStyle: "#000a", lineWidth: 4 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).stroke();
}
