// Which entry and attachment are open, and the decisions about them.

import { byId, element, fill, grouped, messageOf } from "./dom.js";
import { List } from "./list.js";
import { firstDivergence, mostTelling, showPasses, siblingsOf } from "./passes.js";
import { Report } from "./report.js";
import { Viewer } from "./viewer.js";

/**
 * @import { Item } from "./report.js"
 * @import { Attachment, Decision, Entry } from "./types.js"
 */

export class App {
  #report = new Report();
  #list = new List(this.#report);
  viewer = new Viewer(this.#report.formats);
  /** @type {{ item: Item, entry: Entry, attachment?: Attachment } | null} */
  #current = null;
  /** Whether the server has yet to answer. */
  #isWaiting = false;

  constructor() {
    this.#list.onOpen = (item) => this.#open(item);
    this.#list.onDecide = (decision, items) => this.#decide(decision, items);
    const { shown } = this.#list;
    const linked = shown.find((it) => linkTo(it) === location.hash);
    const first = linked ?? shown.find((it) => this.#report.isOpen(it)) ?? shown[0];
    byId("entry", HTMLElement).hidden = !first;
    byId("nothing", HTMLElement).hidden = Boolean(first);
    if (first) this.#open(first);
    this.#refresh();
  }

  /** @param {1 | -1} step */
  stepEntry(step) {
    const { shown } = this.#list;
    const place = shown.findIndex((it) => it === this.#current?.item);
    const next = shown[place < 0 ? 0 : place + step];
    if (next) this.#open(next);
  }

  /** @param {1 | -1} step */
  stepAttachment(step) {
    if (!this.#current?.attachment) return;
    const siblings = siblingsOf(this.#current.entry, this.#current.attachment);
    const next = siblings[siblings.indexOf(this.#current.attachment) + step];
    if (next) this.#openAttachment(next);
  }

  /** @param {Decision} decision */
  decideCurrent(decision) {
    if (this.#current) this.#decide(decision, [this.#current.item]);
  }

  finish() {
    this.#ask(() => this.#report.finish());
  }

  /** @param {Item} item */
  #open(item) {
    const entry = this.#report.entry(item);
    this.#current = { item, entry };
    history.replaceState(null, "", linkTo(item));
    this.#list.highlight(item);
    showWords(entry);
    this.viewer.reset();
    const first = firstDivergence(entry);
    this.#openAttachment(mostTelling(entry, first ? siblingsOf(entry, first) : entry.attachments));
    this.#refresh();
  }

  /** @param {Attachment | undefined} attachment */
  #openAttachment(attachment) {
    if (!this.#current) return;
    this.#current.attachment = attachment;
    showPasses(this.#current.entry, attachment, (it) => this.#openAttachment(it));
    this.viewer.open(attachment);
  }

  /**
   * Then moves on to the next change that is still open.
   * @param {Decision} decision
   * @param {Item[]} items
   */
  #decide(decision, items) {
    const open = items.filter((it) => this.#report.isOpen(it));
    if (open.length === 0) return;
    this.#ask(async () => {
      const errors = await this.#report.decide(decision, open);
      if (errors.length > 0) throw new Error(errors.join("\n"));
      const [{ shown }, item] = [this.#list, this.#current?.item];
      if (!item || !open.includes(item)) return;
      const onward = [...shown.slice(shown.indexOf(item) + 1), ...shown];
      const next = onward.find((it) => this.#report.isOpen(it));
      if (next) this.#open(next);
    });
  }

  /** @param {() => Promise<void>} request */
  async #ask(request) {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    this.#refresh();
    showError("");
    await request().catch((error) => showError(messageOf(error)));
    this.#isWaiting = false;
    this.#refresh();
  }

  #refresh() {
    const [report, item] = [this.#report, this.#current?.item];
    document.body.ariaBusy = String(this.#isWaiting);
    this.#list.refresh();
    showTotals(report);
    byId("finish", HTMLElement).hidden = !report.session || report.isFinished;
    if (!item) return;
    const status = byId("status", HTMLElement);
    status.dataset.status = report.statusOf(item);
    fill(status, report.statusOf(item));
    byId("decide", HTMLElement).hidden = !report.isOpen(item);
  }
}

/** @param {string} message Nothing, to take the last one away. */
export function showError(message) {
  const banner = byId("error", HTMLElement);
  fill(banner, message);
  banner.hidden = !message;
}

/** @param {Item} item */
function linkTo({ name }) {
  return `#${encodeURIComponent(name)}`;
}

/** @param {Entry} entry */
function showWords({ name, failure, skipped, proposal }) {
  fill(byId("name", HTMLElement), name);
  fill(byId("headline", HTMLElement), failure?.headline);
  const pair = (/** @type {string} */ label, /** @type {string} */ text) =>
    element("p", {}, element("b", {}, `${label} `), element("code", {}, text));
  fill(
    byId("details", HTMLElement),
    proposal && pair("Golden", proposal.golden),
    failure?.rerun && pair("Rerun", failure.rerun),
    failure?.details && element("pre", {}, failure.details),
    ...skipped.map(([what, reason]) => pair(`Skipped ${what}`, reason)),
  );
}

/** @param {Report} report */
function showTotals(report) {
  const { header, session } = report;
  const statuses = report.items.map((it) => report.statusOf(it));
  const totals = ["failed", "accepted", "rejected", "held"].flatMap((status) => {
    const count = statuses.filter((it) => it === status).length;
    const total = element("span", {}, `${grouped(count)} ${status}`);
    total.dataset.status = status;
    return count > 0 ? [total] : [];
  });
  fill(byId("totals", HTMLElement), ...totals);
  document.title = ["Twinpass", ...totals.map((it) => it.textContent)].join(" · ");

  const shards = header.shards.map(({ index, count }) => `${index}/${count}`).join(", ");
  const canAccept = !session && report.items.some((it) => it.golden);
  const context = [
    session?.subject,
    session?.read_only && `read-only: ${session.read_only}`,
    canAccept && "to accept changes, run twinpass review on this file",
    shards && `shard ${shards}`,
    ...header.adapters,
  ];
  const line = byId("context", HTMLElement);
  line.title = context.filter(Boolean).join(" · ");
  fill(line, line.title);
}
