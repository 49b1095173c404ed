// The numbers under the pictures: one texel's values, and the count of each verdict.

import { SAME, VERDICTS } from "./comparison.js";
import { byId, element, fill, grouped } from "./dom.js";
import { distanceText } from "./layers.js";

/**
 * @import { Comparison } from "./comparison.js"
 * @import { Picture } from "./picture.js"
 * @import { Attachment, Point } from "./types.js"
 */

/**
 * @param {Comparison | null} comparison
 * @param {Point | null} texel
 */
export function showTexel(comparison, texel) {
  const [rows, badge] = [byId("channels", HTMLElement), byId("verdict", HTMLElement)];
  const place = byId("texel", HTMLInputElement);
  if (document.activeElement !== place) place.value = texel?.join(", ") ?? "";
  fill(rows);
  fill(badge);
  if (!comparison || !texel) return;

  const { expected, actual, pictures, verdicts, width } = comparison;
  const [x, y] = texel;
  const verdict = verdicts[y * width + x];
  if (comparison.hasVerdicts)
    fill(badge, verdict !== SAME && swatch(verdict), VERDICTS[verdict].name);

  const [ours, theirs] = [expected?.indexOf(x, y) ?? -1, actual?.indexOf(x, y) ?? -1];
  const isPair = expected && expected.format === actual?.format && ours >= 0 && theirs >= 0;
  const count = Math.max(...pictures.map((it) => it.format.channels.length));
  for (let at = 0; at < count; at++) {
    const distance = isPair
      ? expected.distance(ours, actual, theirs, expected.format.channels[at])
      : NaN;
    const row = element(
      "tr",
      { className: distance > 0 ? "differs" : "" },
      element("th", {}, channelNames(pictures[0])[at]),
      ...valueCells(expected, ours, at),
      ...valueCells(actual, theirs, at),
      element("td", {}, distanceText(comparison, distance)),
    );
    rows.append(row);
  }
}

/**
 * What is known of the whole attachment.
 * @param {Attachment | undefined} attachment
 * @param {Comparison | null} comparison
 * @param {(texel: Point) => void} onGo
 */
export function showFacts(attachment, comparison, onGo) {
  const shapes = new Set(
    comparison?.pictures.map((it) => `${it.format.name} ${it.width} × ${it.height}`),
  );
  const worst = comparison?.worst;
  fill(
    byId("facts", HTMLElement),
    attachment?.note && element("p", { className: "note" }, attachment.note),
    element("p", { className: shapes.size > 1 ? "note" : "" }, [...shapes].join(" became ")),
    attachment &&
      element(
        "p",
        {},
        `${grouped(attachment.differing)} of ${grouped(attachment.texels)} texels differ`,
      ),
    worst &&
      element(
        "button",
        { id: "worst", onclick: () => onGo(worst.at) },
        `Furthest: ${distanceText(comparison, worst.distance)} at ${worst.at.join(", ")}`,
      ),
  );
}

/**
 * @param {Comparison | null} comparison
 * @param {Set<number>} hidden
 * @param {() => void} onChange Called once a click has changed `hidden`.
 */
export function showLegend(comparison, hidden, onChange) {
  const legend = byId("legend", HTMLElement);
  fill(legend);
  for (const [verdict, count] of comparison?.counts.entries() ?? []) {
    if (verdict === SAME || count === 0) continue;
    const { name, about } = VERDICTS[verdict];
    const box = element("input", { type: "checkbox", checked: !hidden.has(verdict) });
    box.onchange = () => {
      if (!hidden.delete(verdict)) hidden.add(verdict);
      onChange();
    };
    const total = element("span", { className: "total" }, grouped(count));
    legend.append(element("label", { title: about }, box, swatch(verdict), `${name} `, total));
  }
}

/** @param {Picture} picture */
export function channelNames({ format: { name } }) {
  const first = name.startsWith("Depth") ? "Z" : name.startsWith("Stencil") ? "S" : "R";
  return [first, "G", "B", "A"];
}

/**
 * @param {Picture | null} picture
 * @param {number} index
 * @param {number} at Which channel.
 */
function valueCells(picture, index, at) {
  const channel = picture?.format.channels[at];
  const isThere = picture && channel && index >= 0;
  return [
    element("td", {}, isThere ? picture.text(index, channel) : "–"),
    element("td", { className: "bits" }, isThere && picture.hexadecimal(index, channel)),
  ];
}

/** @param {number} verdict */
function swatch(verdict) {
  const made = element("i", { className: "swatch" });
  made.style.background = `rgb(${VERDICTS[verdict].colour.join(" ")})`;
  return made;
}
