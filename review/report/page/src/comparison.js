// An attachment's pictures laid over each other: what became of each texel, and where to look.

import { Picture } from "./picture.js";

/** @import { Attachment, Format, Packed, Point } from "./types.js" */

/**
 * Unexplained texels that lie together.
 * @typedef {{ first: Point, left: number, top: number, right: number, bottom: number }} Spot
 */

/** Each `twinpass_store::Verdict`, by its number. */
export const VERDICTS = [
  { name: "same", colour: [0, 0, 0], about: "No bit differs" },
  { name: "unexplained", colour: [255, 61, 61], about: "No rule accounts for it" },
  { name: "edge", colour: [64, 148, 255], about: "Its centre lies within snapping of an edge" },
  { name: "tie", colour: [190, 140, 255], about: "Two surfaces tie in depth" },
  { name: "threshold", colour: [240, 205, 70], about: "A threshold lies within its input's error" },
  { name: "bound", colour: [28, 140, 125], about: "It is within the error of its arithmetic" },
];
export const SAME = 0;
export const UNEXPLAINED = 1;

/** Texels in squares of this side that touch make one spot. */
const CELL_TEXELS = 8;

export class Comparison {
  /**
   * Pictures of different sizes share their top left corner.
   * @param {Picture | null} expected
   * @param {Picture | null} actual
   * @param {Picture | null} judged Each texel's verdict. Without it, no difference is explained.
   */
  constructor(expected, actual, judged) {
    this.expected = expected;
    this.actual = actual;
    this.pictures = [expected, actual].filter((it) => it !== null);
    this.width = Math.max(...this.pictures.map((it) => it.width));
    this.height = Math.max(...this.pictures.map((it) => it.height));
    this.hasVerdicts = judged !== null || this.pictures.length === 2;
    this.verdicts = new Uint8Array(this.width * this.height);
    /** How many texels have each verdict. */
    this.counts = VERDICTS.map(() => 0);
    /** @type {{ distance: number, at: Point } | null} The unexplained texel that is furthest off. */
    this.worst = null;
    if (this.hasVerdicts) this.#judge(judged);
    this.spots = this.counts[UNEXPLAINED] > 0 ? this.#findSpots() : [];
  }

  /**
   * Nothing, if the attachment has no picture.
   * @param {Attachment} attachment
   * @param {Format[]} formats
   */
  static async of({ expected, actual, verdicts, differing }, formats) {
    if (!expected && !actual) return null;
    const unpack = (/** @type {Packed | null} */ it) => it && Picture.unpack(it, formats);
    const [old, now, judged] = await Promise.all([expected, actual, verdicts].map(unpack));
    // A picture that is as it should be is stored once.
    return new Comparison(old ?? (differing === 0 ? now : null), now, judged);
  }

  /** @param {Point} texel */
  contains([x, y]) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  /**
   * The distance of the channel that is furthest off, or NaN where there is no such thing.
   * @param {number} x
   * @param {number} y
   */
  distanceAt(x, y) {
    const { expected, actual } = this;
    if (!expected || expected.format !== actual?.format) return NaN;
    const [ours, theirs] = [expected.indexOf(x, y), actual.indexOf(x, y)];
    if (ours < 0 || theirs < 0) return NaN;
    let most = 0;
    for (const channel of expected.format.channels) {
      most = Math.max(most, expected.distance(ours, actual, theirs, channel));
    }
    return most;
  }

  /** @param {Picture | null} judged */
  #judge(judged) {
    for (let y = 0, index = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++, index++) {
        const told = judged?.words[judged.indexOf(x, y)] ?? Number(this.#differsAt(x, y));
        const verdict = told < VERDICTS.length ? told : UNEXPLAINED;
        this.verdicts[index] = verdict;
        this.counts[verdict]++;
        const distance = verdict === UNEXPLAINED ? this.distanceAt(x, y) : NaN;
        if (distance > (this.worst?.distance ?? -1)) this.worst = { distance, at: [x, y] };
      }
    }
  }

  /**
   * By bits; or if the format changed, by values.
   * @param {number} x
   * @param {number} y
   */
  #differsAt(x, y) {
    const { expected, actual } = this;
    if (!expected || !actual) return false;
    const [ours, theirs] = [expected.indexOf(x, y), actual.indexOf(x, y)];
    if (ours < 0 || theirs < 0) return ours !== theirs;
    const { words, channels } = expected.format;
    if (expected.format !== actual.format) {
      const others = actual.format.channels.map((it) => actual.value(theirs, it));
      const changed = channels.some((it, at) => !Object.is(expected.value(ours, it), others[at]));
      return changed || others.length !== channels.length;
    }
    for (let word = 0; word < words; word++) {
      if (expected.words[ours * words + word] !== actual.words[theirs * words + word]) return true;
    }
    return false;
  }

  /** In the reading order of their first texels. */
  #findSpots() {
    // A spare column keeps the last cell of a row from touching the first of the next.
    const across = Math.ceil(this.width / CELL_TEXELS) + 1;
    /** @type {Map<number, Spot>} */
    const cells = new Map();
    for (let index = 0; (index = this.verdicts.indexOf(UNEXPLAINED, index)) >= 0; index++) {
      const [x, y] = [index % this.width, Math.floor(index / this.width)];
      const cell = Math.floor(y / CELL_TEXELS) * across + Math.floor(x / CELL_TEXELS);
      const [known, box] = [cells.get(cell), { left: x, top: y, right: x + 1, bottom: y + 1 }];
      if (known) widen(known, box);
      else cells.set(cell, { first: [x, y], ...box });
    }
    const neighbours = [-across, 0, across].flatMap((row) => [row - 1, row, row + 1]);
    const spots = [];
    for (const [start, spot] of cells) {
      for (const open = [start]; open.length > 0;) {
        const cell = /** @type {number} */ (open.pop());
        for (const step of neighbours) {
          const part = cells.get(cell + step);
          if (!part) continue;
          cells.delete(cell + step);
          widen(spot, part);
          open.push(cell + step);
        }
      }
      spots.push(spot);
    }
    return spots;
  }
}

/**
 * @param {Spot} spot
 * @param {Omit<Spot, "first">} part
 */
function widen(spot, part) {
  spot.left = Math.min(spot.left, part.left);
  spot.top = Math.min(spot.top, part.top);
  spot.right = Math.max(spot.right, part.right);
  spot.bottom = Math.max(spot.bottom, part.bottom);
}
