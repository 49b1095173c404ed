// A picture's texels: their bits, their exact values and the distances between them.

import { decodePng } from "./png.js";

/** @import { Channel, Format, Packed } from "./types.js" */

/** As many as a picture of 8192 × 8192 has, at two words a texel. */
const MOST_WORDS = 2 ** 27;

export class Picture {
  /**
   * @param {Format} format
   * @param {[number, number]} size
   * @param {Uint32Array} words In reading order, `format.words` for each texel.
   */
  constructor(format, [width, height], words) {
    this.format = format;
    this.width = width;
    this.height = height;
    this.words = words;
  }

  /**
   * @param {Packed} packed
   * @param {Format[]} formats
   */
  static async unpack({ format: name, size: [width, height], png }, formats) {
    const format = formats.find((it) => it.name === name);
    if (!format) throw new Error(`its format, ${name}, is unknown`);
    if (width * height * format.words > MOST_WORDS) {
      throw new Error(`at ${width} × ${height} it is above the page's limit of 512 MiB`);
    }
    const text = atob(png);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Picture(
      format,
      [width, height],
      await decodePng(bytes, width * format.words, height),
    );
  }

  get length() {
    return this.width * this.height;
  }

  /**
   * A texel's place in reading order, or −1 if it lies outside.
   * @param {number} x
   * @param {number} y
   */
  indexOf(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? y * this.width + x : -1;
  }

  /**
   * @param {number} index
   * @param {Channel} channel
   */
  bits(index, { word, shift, bits }) {
    return (this.words[index * this.format.words + word] << (32 - shift - bits)) >>> (32 - bits);
  }

  /**
   * The number that is stored. That of an sRGB channel is still encoded.
   * @param {number} index
   * @param {Channel} channel
   */
  value(index, channel) {
    const [bits, width] = [this.bits(index, channel), channel.bits];
    switch (channel.kind) {
      case "uint":
        return bits;
      case "sint":
        return signExtended(bits, width);
      case "unorm":
      case "srgb":
        return bits / ((1 << width) - 1);
      case "snorm":
        return Math.max(-1, signExtended(bits, width) / ((1 << (width - 1)) - 1));
      case "shared":
        // The exponent's bias is 15, and there are 9 places.
        return bits * 2 ** ((this.words[index] >>> 27) - 15 - 9);
      case "float":
        return width === 32 ? floatOf(bits) : smallFloatOf(bits, width === 16 ? 10 : width - 5);
    }
  }

  /**
   * The value with nothing rounded away: a fraction, or the shortest decimal that names an `f32`.
   * @param {number} index
   * @param {Channel} channel
   */
  text(index, channel) {
    const [bits, width] = [this.bits(index, channel), channel.bits];
    switch (channel.kind) {
      case "unorm":
      case "srgb":
        return `${bits}/${2 ** width - 1}`;
      case "snorm":
        return `${signExtended(bits, width)}/${2 ** (width - 1) - 1}`;
      case "uint":
      case "sint":
        return String(this.value(index, channel));
      default:
        return shortest(this.value(index, channel));
    }
  }

  /**
   * @param {number} index
   * @param {Channel} channel
   */
  hexadecimal(index, channel) {
    const digits = this.bits(index, channel).toString(16);
    return `0x${digits.padStart(Math.ceil(channel.bits / 4), "0")}`;
  }

  /**
   * How many of the format's values lie from one channel of a texel to that of another: in a float,
   * ULP. As in `Texel::steps_to`, the two zeros are one apart and a NaN is infinitely far from a number.
   * @param {number} index
   * @param {Picture} other Of the same format.
   * @param {number} otherIndex
   * @param {Channel} channel
   */
  distance(index, other, otherIndex, channel) {
    const steps = Math.abs(this.#rank(index, channel) - other.#rank(otherIndex, channel));
    if (steps === 0 || channel.kind !== "float") return steps;
    const isOursNan = isNaN(this.value(index, channel));
    if (isOursNan !== isNaN(other.value(otherIndex, channel))) return Infinity;
    return isOursNan ? 1 : steps;
  }

  /**
   * A channel's place among all the values that it can hold.
   * @param {number} index
   * @param {Channel} channel
   */
  #rank(index, channel) {
    const [bits, width] = [this.bits(index, channel), channel.bits];
    switch (channel.kind) {
      case "sint":
      case "snorm":
        return signExtended(bits, width);
      case "float":
        // Those narrower than a half have no sign.
        return width >= 16 && bits >>> (width - 1) ? 2 ** (width - 1) - 1 - bits : bits;
      case "shared": {
        // Each exponent adds its upper half of the mantissas.
        const exponent = this.words[index] >>> 27;
        const spare = bits === 0 ? exponent : Math.min(exponent, Math.clz32(bits) - 23);
        return ((exponent - spare) << 8) + (bits << spare);
      }
      default:
        return bits;
    }
  }
}

/**
 * What a format's distances are counted in.
 * @param {Format} format
 * @param {number} distance
 */
export function unitOf({ channels: [{ kind }] }, distance) {
  if (kind === "float" || kind === "shared") return "ULP";
  return distance === 1 ? "step" : "steps";
}

/**
 * @param {number} bits
 * @param {number} width
 */
function signExtended(bits, width) {
  return (bits << (32 - width)) >> (32 - width);
}

const oneWord = new Uint32Array(1);
const oneFloat = new Float32Array(oneWord.buffer);

/** @param {number} bits */
function floatOf(bits) {
  oneWord[0] = bits;
  return oneFloat[0];
}

/**
 * A float with five bits of exponent, and maybe a sign above them.
 * @param {number} bits
 * @param {number} places The bits of its mantissa.
 */
function smallFloatOf(bits, places) {
  const sign = bits >> (places + 5) ? -1 : 1;
  const [exponent, mantissa] = [(bits >> places) & 31, bits & ((1 << places) - 1)];
  if (exponent === 31) return mantissa ? NaN : sign * Infinity;
  const steps = exponent === 0 ? mantissa : (mantissa + (1 << places)) * (1 << (exponent - 1));
  return (sign * steps) / (1 << (14 + places));
}

/** @param {number} value An `f32`. */
function shortest(value) {
  if (!isFinite(value)) return String(value).replace("Infinity", "inf");
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
}
