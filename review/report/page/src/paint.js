// Makes numbers visible. Both sides of a comparison share one scale, so equal texels look equal.

import { SAME, UNEXPLAINED, VERDICTS } from "./comparison.js";

/**
 * @import { Comparison } from "./comparison.js"
 * @import { Picture } from "./picture.js"
 * @import { Look } from "./types.js"
 */

/**
 * @typedef {object} Style
 * @property {Look} look
 * @property {number | null} channel One to show alone, in grey.
 * @property {number} stops The exposure.
 */

const NOT_FINITE = [255, 0, 255];
/** About this many texels of a picture choose the scale of depth. */
const DEPTH_SAMPLES = 16384;
const DEPTH_BANDS = 16;

/**
 * @param {Picture} picture
 * @param {Picture[]} peers The pictures that choose the scale.
 * @param {Style} style
 */
export function paint(picture, peers, style) {
  const image = new ImageData(picture.width, picture.height);
  const [{ data }, channels] = [image, shownChannels(picture, style)];
  const [tone, gain] = [toneOf(peers, style), style.look === "hdr" ? 1 : 2 ** style.stops];
  const colour = [0, 0, 0];
  for (let index = 0; index < picture.length && channels.length > 0; index++) {
    let [isFine, hash] = [true, 0];
    for (let at = 0; at < channels.length; at++) {
      const value = picture.value(index, channels[at]);
      isFine &&= isFinite(value);
      // Neighbouring ids get far-apart colours, and zero stays black.
      if (style.look === "id")
        hash = Math.imul(hash + picture.bits(index, channels[at]), 0x9e3779b9);
      else if (at < 3) colour[at] = 255 * gain * tone(value);
    }
    if (style.look === "id") colour.forEach((_, at) => (colour[at] = idPart(hash, at)));
    else if (channels.length === 1) colour[1] = colour[2] = colour[0];
    put(data, index, isFine ? colour : NOT_FINITE, 1);
  }
  return image;
}

/**
 * `backdrop` in dim grey, under each texel's verdict. An unexplained one is brighter the further
 * off it is.
 * @param {Comparison} comparison
 * @param {ImageData} backdrop
 * @param {Set<number>} hidden The verdicts to leave out.
 */
export function paintDifference(comparison, backdrop, hidden) {
  const { width, height, verdicts, worst } = comparison;
  const image = new ImageData(width, height);
  const scale = Math.log1p(Math.min(worst?.distance ?? 0, 2 ** 32));
  const [{ data }, under, white] = [image, backdrop.data, [1, 1, 1]];
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++, index++) {
      const verdict = verdicts[index];
      if (verdict !== SAME && !hidden.has(verdict)) {
        const share = verdict === UNEXPLAINED ? Math.log1p(comparison.distanceAt(x, y)) / scale : 1;
        put(data, index, VERDICTS[verdict].colour, share < 1 ? 0.55 + 0.45 * share : 1);
      } else if (x < backdrop.width && y < backdrop.height) {
        const at = 4 * (y * backdrop.width + x);
        put(data, index, white, 12 + (under[at] + 2 * under[at + 1] + under[at + 2]) / 16);
      }
    }
  }
  return image;
}

/**
 * One pixel of a difference for each square of `step` texels: an unexplained one if there is any, so
 * that a thin line of them doesn't fade from a large picture.
 * @param {Comparison} comparison
 * @param {ImageData} difference
 * @param {number} step
 */
export function shrinkDifference({ width, height, verdicts }, difference, step) {
  const image = new ImageData(Math.ceil(width / step), Math.ceil(height / step));
  const [from, to] = [difference, image].map((it) => new Uint32Array(it.data.buffer));
  const weights = new Uint8Array(to.length);
  for (let y = 0, index = 0; y < height; y++) {
    const row = Math.floor(y / step) * image.width;
    for (let x = 0; x < width; x++, index++) {
      const at = row + Math.floor(x / step);
      const weight = verdicts[index] === UNEXPLAINED ? 3 : verdicts[index] === SAME ? 1 : 2;
      if (weight <= weights[at]) continue;
      weights[at] = weight;
      to[at] = from[index];
    }
  }
  return image;
}

/**
 * @param {Uint8ClampedArray} pixels
 * @param {number} index
 * @param {number[]} colour
 * @param {number} strength
 */
function put(pixels, index, colour, strength) {
  for (let at = 0; at < 3; at++) pixels[4 * index + at] = colour[at] * strength;
  pixels[4 * index + 3] = 255;
}

/**
 * @param {number} hash
 * @param {number} part
 */
function idPart(hash, part) {
  return hash === 0 ? 0 : 56 + 0.78 * ((hash >>> (8 + 8 * part)) & 255);
}

/**
 * @param {Picture} picture
 * @param {Style} style
 */
function shownChannels({ format: { channels } }, { channel }) {
  return channel === null ? channels : channels.slice(channel, channel + 1);
}

/**
 * What a value looks like, from 0 for black to 1 for white.
 * @param {Picture[]} peers
 * @param {Style} style
 * @returns {(value: number) => number}
 */
function toneOf(peers, style) {
  switch (style.look) {
    case "hdr": {
      const gain = 2 ** style.stops;
      // Reinhard's curve, then a gamma of 2.
      return (value) => (value > 0 ? Math.sqrt((value * gain) / (value * gain + 1)) : 0);
    }
    case "normal":
      // An unsigned format holds directions that are already shifted.
      if (peers[0].format.channels[0].kind === "unorm") return (value) => value;
      return (value) => value / 2 + 0.5;
    case "depth":
      return depthTone(peers, style);
    case "range":
      return rangeTone(peers, style);
    default:
      return (value) => value;
  }
}

/**
 * From the least finite value to the greatest.
 * @param {Picture[]} peers
 * @param {Style} style
 */
function rangeTone(peers, style) {
  let [least, most] = [Infinity, -Infinity];
  for (const picture of peers) {
    for (const channel of shownChannels(picture, style).slice(0, 3)) {
      for (let index = 0; index < picture.length; index++) {
        const value = picture.value(index, channel);
        if (!isFinite(value)) continue;
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
  }
  return (/** @type {number} */ value) => (most > least ? (value - least) / (most - least) : 0.5);
}

/**
 * Near is bright and what was never drawn is black. The projection isn't known, and perspective
 * crowds depths together, so the greys are shared evenly among the depths that were drawn.
 * @param {Picture[]} peers
 * @param {Style} style
 */
function depthTone(peers, style) {
  const samples = peers.flatMap((picture) => {
    const step = Math.floor(picture.length / DEPTH_SAMPLES) | 1;
    const length = Math.ceil(picture.length / step);
    return shownChannels(picture, style)
      .slice(0, 1)
      .flatMap((it) => Array.from({ length }, (_, at) => picture.value(at * step, it)));
  });
  const [zeros, ones] = [0, 1].map((clear) => samples.filter((it) => it === clear).length);
  const drawn = new Float64Array(
    new Set(samples.filter((it) => isFinite(it) && it !== 0 && it !== 1)),
  ).sort();
  // With no background to tell by, depths crowd towards the far plane.
  const isReversed = zeros === ones ? drawn[drawn.length >> 1] < 0.5 : zeros > ones;
  const bands = Math.max(1, Math.min(DEPTH_BANDS, drawn.length - 1));
  const edges = Array.from(
    { length: bands + 1 },
    (_, band) => drawn[Math.floor(((drawn.length - 1) * band) / bands)],
  );
  return (/** @type {number} */ value) => {
    if (value === (isReversed ? 0 : 1)) return 0;
    let band = 0;
    while (band < bands - 1 && value >= edges[band + 1]) band++;
    const within = (value - edges[band]) / (edges[band + 1] - edges[band]);
    const rank = (band + Math.min(1, Math.max(0, isNaN(within) ? 1 : within))) / bands;
    return 0.2 + 0.75 * (isReversed ? rank : 1 - rank);
  };
}
