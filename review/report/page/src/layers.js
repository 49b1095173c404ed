// The three ways to see a comparison, each painted when it is first asked for.

import { SAME, UNEXPLAINED, VERDICTS } from "./comparison.js";
import { grouped } from "./dom.js";
import { paint, paintDifference, shrinkDifference } from "./paint.js";
import { unitOf } from "./picture.js";

/**
 * @import { Comparison } from "./comparison.js"
 * @import { Layer } from "./draw.js"
 * @import { Style } from "./paint.js"
 */

/** @typedef {"expected" | "actual" | "difference"} Side */

export class Layers {
  /** @type {Partial<Record<Side, Layer | null>>} */
  #painted = {};

  /**
   * @param {Comparison} comparison
   * @param {Style} style
   * @param {Set<number>} hidden The verdicts that the difference leaves out.
   */
  constructor(comparison, style, hidden) {
    this.comparison = comparison;
    this.style = style;
    this.hidden = hidden;
  }

  /** The sides that have something to show. */
  get sides() {
    /** @type {Side[]} */
    const all = ["expected", "actual", "difference"];
    const { comparison } = this;
    return all.filter((side) =>
      side === "difference" ? comparison.hasVerdicts : comparison[side],
    );
  }

  /**
   * @param {Side} side
   * @returns {Layer | null}
   */
  get(side) {
    return (this.#painted[side] ??= side === "difference" ? this.#difference() : this.#one(side));
  }

  /** @param {"expected" | "actual"} side */
  #one(side) {
    const picture = this.comparison[side];
    if (!picture) return null;
    const image = paint(picture, this.comparison.pictures, this.style);
    /** @type {Layer["lines"]} */
    const lines = (x, y) =>
      picture.format.channels.map((it) => picture.text(picture.indexOf(x, y), it));
    return { image, canvas: canvasOf(image), lines };
  }

  #difference() {
    const { comparison } = this;
    const backdrop = this.get("actual") ?? this.get("expected");
    if (!backdrop || !comparison.hasVerdicts) return null;
    const image = paintDifference(comparison, backdrop.image, this.hidden);
    /** @type {Layer["lines"]} */
    const lines = (x, y) => {
      const verdict = comparison.verdicts[y * comparison.width + x];
      if (verdict === SAME) return [];
      const rule = verdict === UNEXPLAINED ? "" : VERDICTS[verdict].name;
      return [distanceText(comparison, comparison.distanceAt(x, y)), rule].filter(Boolean);
    };
    /** @type {OffscreenCanvas[]} */
    const steps = [];
    /** @type {Layer["shrunk"]} */
    const shrunk = (step) => (steps[step] ??= canvasOf(shrinkDifference(comparison, image, step)));
    return { image, canvas: canvasOf(image), lines, shrunk };
  }
}

/**
 * @param {Comparison} comparison
 * @param {number} distance
 */
export function distanceText({ pictures: [{ format }] }, distance) {
  if (isNaN(distance)) return "";
  return isFinite(distance) ? `${grouped(distance)} ${unitOf(format, distance)}` : "NaN";
}

/** @param {ImageData} image */
function canvasOf(image) {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
