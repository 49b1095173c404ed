// The strip of an entry's passes, in the order that they ran, with the first divergence marked.

import { byId, element, fill, grouped } from "./dom.js";

/** @import { Attachment, Entry } from "./types.js" */

/**
 * The attachments that were compared in the same view, against the same thing.
 * @param {Entry} entry
 * @param {Attachment} attachment
 */
export function siblingsOf(entry, { view, against }) {
  return entry.attachments.filter((it) => it.view === view && it.against === against);
}

/**
 * @param {Entry} entry
 * @returns {Attachment | undefined}
 */
export function firstDivergence({ attachments, failure }) {
  return attachments[failure?.first ?? -1];
}

/**
 * The one to open first. A golden may hold only a hash of the first divergence, and then a later
 * attachment, whose difference can be shown, tells more.
 * @param {Entry} entry
 * @param {Attachment[]} choices
 * @returns {Attachment | undefined}
 */
export function mostTelling(entry, choices) {
  const first = choices.filter((it) => it === firstDivergence(entry));
  const wrong = [...first, ...choices.filter((it) => it.unexplained > 0)];
  return (
    wrong.find((it) => it.verdicts ?? (it.expected && it.actual)) ??
    first.find((it) => it.actual ?? it.expected) ??
    choices.findLast((it) => it.actual ?? it.expected) ??
    wrong[0] ??
    choices[0]
  );
}

/**
 * @param {Entry} entry
 * @param {Attachment | undefined} current
 * @param {(attachment: Attachment | undefined) => void} onOpen
 */
export function showPasses(entry, current, onOpen) {
  byId("frame", HTMLElement).hidden = !current;
  if (!current) return;
  showComparisons(entry, current, onOpen);

  const strip = byId("passes", HTMLElement);
  fill(strip);
  let [card, pass] = [strip, /** @type {string | null} */ (null)];
  for (const attachment of siblingsOf(entry, current)) {
    if (attachment.pass !== pass) {
      pass = attachment.pass;
      card = strip.appendChild(element("li", {}, element("h3", {}, pass || "snapshot")));
    }
    const { name, differing, texels, unexplained } = attachment;
    const button = element("button", { onclick: () => onOpen(attachment) }, name || "texels");
    button.dataset.status = outcomeOf([attachment]);
    button.title = `${grouped(differing)} of ${grouped(texels)} texels differ, ${grouped(unexplained)} unexplained`;
    button.ariaCurrent = attachment === current ? "true" : null;
    card.append(button);
    if (attachment === firstDivergence(entry)) {
      card.className = "first";
      card.firstElementChild?.append(element("mark", {}, "first divergence"));
    }
  }
  strip.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/**
 * The choice among views, legs and checks.
 * @param {Entry} entry
 * @param {Attachment} current
 * @param {(attachment: Attachment | undefined) => void} onOpen
 */
function showComparisons(entry, current, onOpen) {
  const titleOf = (/** @type {Attachment} */ { view, against }) =>
    view === null ? against : `${against}, view ${view}`;
  const sets = new Map(entry.attachments.map((it) => [titleOf(it), it]));
  const select = byId("against", HTMLSelectElement);
  const options = [...sets].map(([value, attachment]) => {
    const sign = { failed: "✕", explained: "≈", held: "✓" }[
      outcomeOf(siblingsOf(entry, attachment))
    ];
    return element("option", { value, selected: value === titleOf(current) }, `${sign} ${value}`);
  });
  fill(select, ...options);
  select.disabled = sets.size === 1;
  select.onchange = () =>
    onOpen(mostTelling(entry, siblingsOf(entry, sets.get(select.value) ?? current)));
}

/** @param {Attachment[]} attachments */
function outcomeOf(attachments) {
  if (attachments.some((it) => it.unexplained > 0)) return "failed";
  return attachments.some((it) => it.differing > 0) ? "explained" : "held";
}
