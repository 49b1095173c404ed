// The entries, grouped by their first changed pass.

import { byId, element, fill, grouped } from "./dom.js";

/**
 * @import { Item, Report } from "./report.js"
 * @import { Decision } from "./types.js"
 */

/**
 * @typedef {object} Group
 * @property {Item[]} items
 * @property {HTMLDetailsElement} details
 * @property {HTMLElement} count
 * @property {HTMLElement} buttons
 */

export class List {
  onOpen = (/** @type {Item} */ _item) => {};
  onDecide = (/** @type {Decision} */ _decision, /** @type {Item[]} */ _items) => {};

  #report;
  #filter = byId("filter", HTMLInputElement);
  /** @type {Map<Item, HTMLButtonElement>} In the order shown. */
  #rows = new Map();
  /** @type {Group[]} */
  #groups;

  /** @param {Report} report */
  constructor(report) {
    this.#report = report;
    const { compare } = new Intl.Collator("en", { numeric: true });
    const sorted = report.items.toSorted((ours, theirs) => compare(ours.name, theirs.name));
    const failed = sorted.filter((it) => report.statusOf(it) !== "held");
    const held = sorted.filter((it) => report.statusOf(it) === "held");
    /** @type {Map<string | null, Item[]>} */
    const passes = new Map();
    for (const item of failed) {
      if (!passes.has(item.group)) passes.set(item.group, []);
      passes.get(item.group)?.push(item);
    }
    // The few changes that are unlike the rest are those that most need a look.
    const smallestFirst = [...passes].sort(([, ours], [, theirs]) => ours.length - theirs.length);
    this.#groups = smallestFirst.map(([pass, items]) =>
      this.#makeGroup(pass ? element("code", {}, pass) : "No pass", items, true),
    );
    if (held.length > 0) this.#groups.push(this.#makeGroup("Held", held, failed.length === 0));
    const groups = this.#groups.map((it) => it.details);
    fill(byId("groups", HTMLElement), ...groups, unusedGoldens(report.header.unused));
    this.#filter.oninput = () => this.refresh();
    this.refresh();
  }

  /** The items that pass the filter, from the top. */
  get shown() {
    return [...this.#rows.keys()].filter((it) => this.#passesFilter(it));
  }

  /** @param {Item} current */
  highlight(current) {
    for (const [item, row] of this.#rows) row.ariaCurrent = item === current ? "true" : null;
    for (const { items, details } of this.#groups) details.open ||= items.includes(current);
    this.#rows.get(current)?.scrollIntoView({ block: "nearest" });
  }

  /** Follows the filter and the decisions. */
  refresh() {
    for (const [item, row] of this.#rows) {
      row.hidden = !this.#passesFilter(item);
      row.dataset.status = this.#report.statusOf(item);
    }
    for (const { items, details, count, buttons } of this.#groups) {
      const shown = items.filter((it) => this.#passesFilter(it));
      details.hidden = shown.length === 0;
      buttons.hidden = !shown.some((it) => this.#report.isOpen(it));
      fill(count, grouped(shown.length));
    }
  }

  /** @param {Item} item */
  #passesFilter({ name, headline, group }) {
    const text = [name, headline, group].join(" ").toLowerCase();
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    return words.every((word) => text.includes(word));
  }

  /**
   * @param {Node | string} title
   * @param {Item[]} items
   * @param {boolean} open
   * @returns {Group}
   */
  #makeGroup(title, items, open) {
    const button = (/** @type {Decision} */ decision, /** @type {string} */ verb) => {
      const onclick = () =>
        this.onDecide(
          decision,
          items.filter((it) => this.#passesFilter(it)),
        );
      return element("button", { className: decision, onclick }, `${verb} all`);
    };
    const count = element("span", { className: "count" });
    const buttons = element("span", { className: "buttons" });
    fill(buttons, button("accepted", "Accept"), button("rejected", "Reject"));
    const name = element("span", { className: "name" }, title);
    const details = element("details", { open }, element("summary", {}, name, count, buttons));
    for (const item of items) {
      const row = element(
        "button",
        { className: "row", title: item.name, onclick: () => this.onOpen(item) },
        element("span", { className: "name" }, item.name),
        item.headline && element("small", {}, item.headline),
      );
      this.#rows.set(item, row);
      details.append(row);
    }
    return { items, details, count, buttons };
  }
}

/** @param {string[]} paths */
function unusedGoldens(paths) {
  if (paths.length === 0) return null;
  const title = element("span", { className: "name" }, "Goldens that nothing uses");
  const count = element("span", { className: "count" }, grouped(paths.length));
  const details = element("details", { id: "unused", open: true });
  details.append(element("summary", {}, title, count));
  for (const path of paths) details.append(element("code", {}, path));
  return details;
}
