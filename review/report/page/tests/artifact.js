// Reports made up texel by texel, for what no scene would draw. This shares no code with the product.

import { crc32, deflateSync } from "node:zlib";

/** @import { Attachment, Entry, Packed } from "../src/types.js" */

/**
 * @param {string} format
 * @param {[number, number]} size
 * @param {(x: number, y: number) => number[]} wordsAt
 * @returns {Packed}
 */
export function packed(format, size, wordsAt) {
  const rows = Array.from({ length: size[1] }, (_, y) =>
    Uint32Array.from(Array.from({ length: size[0] }, (_, x) => wordsAt(x, y)).flat()),
  );
  return { format, size, png: png(rows).toString("base64") };
}

/**
 * Each row takes the next of the five filters.
 * @param {Uint32Array[]} rows
 */
export function png(rows) {
  const bytes = rows.map((row) => new Uint8Array(row.buffer));
  const filtered = bytes.flatMap((row, y) => [
    Uint8Array.of(y % 5),
    row.map((byte, x) => {
      const [a, b, c] = [row[x - 4] ?? 0, bytes[y - 1]?.[x] ?? 0, bytes[y - 1]?.[x - 4] ?? 0];
      const miss = (/** @type {number} */ it) => Math.abs(a + b - c - it);
      const paeth = [a, b, c].reduce((best, it) => (miss(it) < miss(best) ? it : best));
      return byte - [0, a, b, (a + b) >> 1, paeth][y % 5];
    }),
  ]);
  const stream = deflateSync(Buffer.concat(filtered));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", bigEndian(rows[0].length), bigEndian(rows.length), Buffer.of(8, 6, 0, 0, 0)),
    chunk("IDAT", stream.subarray(0, 5)),
    chunk("IDAT", stream.subarray(5)),
    chunk("IEND"),
  ]);
}

/** @param {number} value */
export function bitsOf(value) {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}

/**
 * A failed entry, whose first attachment is its first divergence.
 * @param {string} name
 * @param {Partial<Attachment>[]} attachments
 * @returns {Entry}
 */
export function entry(name, ...attachments) {
  const explained = { edge: 0, tie: 0, threshold: 0, bound: 0 };
  const counts = { texels: 1, differing: 1, unexplained: 1, explained };
  const names = { pass: "pass", name: "output", against: "golden" };
  const absent = {
    view: null,
    first: null,
    note: null,
    expected: null,
    actual: null,
    verdicts: null,
  };
  return {
    name,
    seconds: 0,
    failure: { headline: `${name} changed`, details: name, first: 0, rerun: name },
    skipped: [],
    attachments: attachments.map((it) => ({
      ...counts,
      ...names,
      ...absent,
      look: "colour",
      ...it,
    })),
    proposal: null,
  };
}

/**
 * The least that the product reads as a report.
 * @param {Entry[]} entries
 * @param {string[]} unused
 */
export function artifact(entries, unused = []) {
  const line = (/** @type {string} */ attribute, /** @type {object} */ data) =>
    `<script type="application/json" ${attribute}>${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`;
  const summaries = entries.map(({ name }) => ({ name, failed: true }));
  const header = { version: 1, adapters: [], shards: [], unused, entries: summaries };
  const lines = entries.map((it) => line('class="twinpass-entry"', it));
  return lines.join("") + line('id="twinpass-run"', header);
}

/**
 * @param {string} type
 * @param {Buffer[]} parts
 */
function chunk(type, ...parts) {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([bigEndian(body.length - 4), body, bigEndian(crc32(body))]);
}

/** @param {number} value */
function bigEndian(value) {
  return Buffer.from(Uint32Array.of(value).buffer).reverse();
}
