// The data that the page is given. The Rust that writes it documents it.

/**
 * @typedef {object} Header
 * @property {string[]} adapters
 * @property {{ index: number, count: number }[]} shards
 * @property {string[]} unused
 * @property {Summary[]} entries
 */

/**
 * What the list needs of an entry, so that its pictures stay unread until it is opened.
 * @typedef {object} Summary
 * @property {string} name
 * @property {boolean} failed
 * @property {string | null} headline
 * @property {string | null} group
 * @property {string | null} golden
 */

/**
 * What the server adds to a page.
 * @typedef {object} Session
 * @property {number} edition
 * @property {string} subject
 * @property {string | null} read_only
 * @property {(Decision | null)[]} decisions
 */

/** @typedef {"accepted" | "rejected"} Decision */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {number} seconds
 * @property {Failure | null} failure
 * @property {[string, string][]} skipped
 * @property {Attachment[]} attachments
 * @property {{ golden: string } | null} proposal
 */

/**
 * @typedef {object} Failure
 * @property {string} headline
 * @property {string} details
 * @property {number | null} first
 * @property {string | null} rerun
 */

/**
 * @typedef {object} Attachment
 * @property {string} pass
 * @property {string} name
 * @property {number | null} view
 * @property {string} against
 * @property {number} texels
 * @property {number} differing
 * @property {number} unexplained
 * @property {[number, number] | null} first
 * @property {string | null} note
 * @property {Look} look
 * @property {Packed | null} expected
 * @property {Packed | null} actual
 * @property {Packed | null} verdicts
 */

/** @typedef {"colour" | "hdr" | "depth" | "normal" | "id" | "range"} Look */

/** @typedef {{ format: string, size: [number, number], png: string }} Packed */

/** @typedef {{ name: string, words: number, channels: Channel[] }} Format */

/**
 * @typedef {object} Channel
 * @property {number} word
 * @property {number} shift
 * @property {number} bits
 * @property {"unorm" | "snorm" | "srgb" | "float" | "shared" | "uint" | "sint"} kind
 */

/** @typedef {[x: number, y: number]} Point */

export {};
