// Reads the PNGs that hold pictures' words. A canvas would not do: it multiplies by alpha, and here
// alpha is a quarter of a float's bits.

const SIGNATURE_BYTES = 8;
const PIXEL_BYTES = 4;

/**
 * Each pixel as a little-endian word. The PNG must be 8-bit RGBA of this size, and not interlaced.
 * @param {Uint8Array<ArrayBuffer>} png
 * @param {number} width
 * @param {number} height
 */
export async function decodePng(png, width, height) {
  const chunks = [...chunksOf(png)];
  const header = new DataView(new ArrayBuffer(13));
  header.setUint32(0, width);
  header.setUint32(4, height);
  header.setUint8(8, 8); // Bits a channel.
  header.setUint8(9, 6); // RGBA.
  if (String(chunks[0]?.data) !== String(new Uint8Array(header.buffer))) {
    throw new Error(`it is not an RGBA PNG of ${width} × ${height}`);
  }
  const stride = width * PIXEL_BYTES;
  const compressed = new Blob(chunks.filter((it) => it.type === "IDAT").map((it) => it.data));
  const rows = await inflate(compressed, (stride + 1) * height);
  return new Uint32Array(unfilter(rows, stride, height).buffer);
}

/** @param {Uint8Array<ArrayBuffer>} png */
function* chunksOf(png) {
  const view = new DataView(png.buffer, png.byteOffset, png.byteLength);
  for (let at = SIGNATURE_BYTES; at + 12 <= png.length; at += 12 + view.getUint32(at)) {
    const type = String.fromCharCode(...png.subarray(at + 4, at + 8));
    yield { type, data: png.subarray(at + 8, at + 8 + view.getUint32(at)) };
  }
}

/**
 * @param {Blob} compressed
 * @param {number} length What it must come to. It is never let grow beyond that.
 */
async function inflate(compressed, length) {
  const damaged = new Error("its PNG is damaged");
  const reader = compressed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const bytes = new Uint8Array(length);
  for (let filled = 0; filled < length;) {
    const { value } = await reader.read().catch(() => Promise.reject(damaged));
    if (!value || filled + value.length > length) throw damaged;
    bytes.set(value, filled);
    filled += value.length;
  }
  return bytes;
}

/**
 * Undoes the filter that the first byte of each row names.
 * @param {Uint8Array} rows
 * @param {number} stride
 * @param {number} height
 */
function unfilter(rows, stride, height) {
  const bytes = new Uint8Array(stride * height);
  let above = new Uint8Array(stride);
  for (let y = 0; y < height; y++) {
    const start = y * (stride + 1);
    const row = bytes.subarray(y * stride, (y + 1) * stride);
    row.set(rows.subarray(start + 1, start + 1 + stride));
    unfilterRow(rows[start], row, above);
    above = row;
  }
  return bytes;
}

/**
 * @param {number} filter
 * @param {Uint8Array} row
 * @param {Uint8Array} above
 */
function unfilterRow(filter, row, above) {
  if (filter > 4) throw new Error("its PNG is damaged");
  for (let x = 0; filter > 0 && x < row.length; x++) {
    const left = x < PIXEL_BYTES ? 0 : row[x - PIXEL_BYTES];
    if (filter === 1) row[x] += left;
    else if (filter === 2) row[x] += above[x];
    else if (filter === 3) row[x] += (left + above[x]) >> 1;
    else row[x] += paeth(left, above[x], x < PIXEL_BYTES ? 0 : above[x - PIXEL_BYTES]);
  }
}

/**
 * Whichever neighbour is nearest to the plane through all three.
 * @param {number} left
 * @param {number} above
 * @param {number} corner
 */
function paeth(left, above, corner) {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  if (toLeft <= toAbove && toLeft <= toCorner) return left;
  return toAbove <= toCorner ? above : corner;
}
