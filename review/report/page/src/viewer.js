// One attachment on the stage, with the controls that choose how it is seen.

import { Comparison } from "./comparison.js";
import { byId, element, fill, messageOf } from "./dom.js";
import { VALUES_ZOOM } from "./draw.js";
import { channelNames, showFacts, showLegend, showTexel } from "./inspector.js";
import { Layers } from "./layers.js";
import { Stage } from "./stage.js";

/**
 * @import { Mode } from "./stage.js"
 * @import { Attachment, Format, Look, Point } from "./types.js"
 */

export class Viewer {
  #formats;
  #stage = new Stage();
  #look = byId("look", HTMLSelectElement);
  #channel = byId("channel", HTMLSelectElement);
  #exposure = byId("exposure", HTMLInputElement);
  #modes = [...byId("modes", HTMLElement).querySelectorAll("button")];
  /** @type {Mode} */
  #mode = "beside";
  /** @type {Set<number>} */
  #hidden = new Set();
  /** @type {Attachment | undefined} */
  #attachment;
  /** @type {Layers | null} */
  #layers = null;
  /** Whether the user chose the marked texel, which then stays from pass to pass. */
  #isPicked = false;

  /** @param {Format[]} formats */
  constructor(formats) {
    this.#formats = formats;
    this.#stage.onHover = (texel) => showTexel(this.#comparison, texel ?? this.#stage.marked);
    this.#stage.onPick = (texel) => this.#pick(texel);
    for (const button of this.#modes) button.onclick = () => this.setMode(modeOf(button));
    for (const control of [this.#look, this.#channel, this.#exposure]) {
      control.oninput = () => this.#paint(this.#comparison);
    }
    const place = byId("texel", HTMLInputElement);
    place.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      const [x, y] = (place.value.match(/-?\d+/g) ?? []).map(Number);
      place.blur();
      if (this.#comparison?.contains([x, y])) this.#zoomTo([x, y]);
      else showTexel(this.#comparison, this.#stage.marked);
    };
  }

  get #comparison() {
    return this.#layers?.comparison ?? null;
  }

  /** Forgets where the user was looking. */
  reset() {
    this.#isPicked = false;
    this.#stage.marked = null;
    this.#stage.viewport.isFitted = true;
  }

  /** @param {Attachment | undefined} attachment */
  async open(attachment) {
    const busy = byId("viewer", HTMLElement);
    [this.#attachment, busy.ariaBusy] = [attachment, "true"];
    try {
      const comparison = attachment && (await Comparison.of(attachment, this.#formats));
      if (attachment !== this.#attachment) return;
      if (comparison) this.#show(attachment, comparison);
      else this.#showNothing(attachment?.note ?? "The report holds no picture of this.");
    } catch (error) {
      if (attachment !== this.#attachment) return;
      this.#showNothing(`This picture can't be shown: ${messageOf(error)}.`);
    }
    busy.ariaBusy = "false";
  }

  /** @param {Mode} mode */
  setMode(mode) {
    this.#mode = mode;
    const sides = this.#layers?.sides ?? [];
    const has = (/** @type {Mode} */ it) =>
      it === "beside" ? sides.length > 0 : it === "wipe" ? sides.length === 3 : sides.includes(it);
    const shown = has(mode) ? mode : "beside";
    for (const button of this.#modes) {
      button.disabled = !has(modeOf(button));
      button.ariaPressed = String(modeOf(button) === shown);
    }
    if (this.#layers) this.#stage.show(this.#layers, shown);
  }

  fit() {
    this.#stage.viewport.fit();
    this.#stage.redraw();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const { viewport, marked } = this.#stage;
    const anchor = marked && viewport.shows(middleOf(marked)) ? middleOf(marked) : viewport.centre;
    viewport.zoomBy(factor, viewport.toPane(anchor));
    this.#stage.redraw();
  }

  zoomToMarker() {
    if (this.#stage.marked) this.#zoomTo(this.#stage.marked);
  }

  toggleMarkers() {
    this.#stage.showsMarkers = !this.#stage.showsMarkers;
    this.#stage.redraw();
  }

  /**
   * Marks the next or the previous spot of unexplained texels.
   * @param {1 | -1} step
   */
  stepSpot(step) {
    const spots = this.#comparison?.spots ?? [];
    const [x, y] = this.#stage.marked ?? [-1, -1];
    const beyond = spots.filter(({ first }) => step * (first[1] - y || first[0] - x) > 0);
    const spot = (beyond.length > 0 ? beyond : spots).at(step > 0 ? 0 : -1);
    if (spot) this.#pick(spot.first);
  }

  /** @param {Point} step */
  nudge([across, down]) {
    const { marked } = this.#stage;
    /** @type {Point} */
    const texel = marked ? [marked[0] + across, marked[1] + down] : [0, 0];
    if (this.#comparison?.contains(texel)) this.#pick(texel);
  }

  /**
   * @param {Attachment} attachment
   * @param {Comparison} comparison
   */
  #show(attachment, comparison) {
    const [picture] = comparison.pictures;
    const names = channelNames(picture).slice(0, picture.format.channels.length);
    const options = names.map((name, at) => element("option", { value: String(at) }, name));
    fill(this.#channel, element("option", { value: "" }, "All"), ...options);
    this.#look.value = attachment.look;
    this.#exposure.value = "0";

    const stage = this.#stage;
    const [width, height] = stage.viewport.pictureSize;
    if (width !== comparison.width || height !== comparison.height) this.reset();
    // With nothing wrong here, the marker stays, so that a pixel can be followed back to its cause.
    const first = attachment.first ?? comparison.spots[0]?.first;
    if (!this.#isPicked && first && comparison.contains(first)) stage.marked = first;
    this.#paint(comparison);
    if (stage.marked) this.#bringIntoView(stage.marked);
    this.#inspect();
  }

  /** @param {string} reason */
  #showNothing(reason) {
    this.#layers = null;
    this.#stage.showNothing(reason);
    this.setMode(this.#mode);
    this.#inspect();
  }

  #inspect() {
    const comparison = this.#comparison;
    showTexel(comparison, this.#stage.marked);
    showFacts(this.#attachment, comparison, (texel) => this.#zoomTo(texel));
    showLegend(comparison, this.#hidden, () => this.#paint(comparison));
  }

  /** @param {Comparison | null} comparison */
  #paint(comparison) {
    const look = /** @type {Look} */ (this.#look.value);
    const channel = this.#channel.value === "" ? null : Number(this.#channel.value);
    const stops = this.#exposure.valueAsNumber;
    fill(byId("stops", HTMLElement), stops > 0 ? `+${stops}` : String(stops));
    this.#layers = comparison && new Layers(comparison, { look, channel, stops }, this.#hidden);
    this.setMode(this.#mode);
  }

  /** @param {Point} texel */
  #pick(texel) {
    [this.#stage.marked, this.#stage.showsMarkers, this.#isPicked] = [texel, true, true];
    this.#bringIntoView(texel);
    showTexel(this.#comparison, texel);
  }

  /** @param {Point} texel */
  #bringIntoView(texel) {
    const { viewport } = this.#stage;
    if (!viewport.shows(middleOf(texel))) viewport.look(middleOf(texel));
    this.#stage.redraw();
  }

  /** @param {Point} texel */
  #zoomTo(texel) {
    this.#stage.viewport.look(middleOf(texel), 1.25 * VALUES_ZOOM);
    this.#pick(texel);
  }
}

/** @param {HTMLButtonElement} button */
function modeOf(button) {
  return /** @type {Mode} */ (button.value);
}

/**
 * @param {Point} texel
 * @returns {Point}
 */
function middleOf([x, y]) {
  return [x + 0.5, y + 0.5];
}
