// The run that the file holds, and what the server, if there is one, has been told about it.

import { byId } from "./dom.js";

/** @import { Decision, Entry, Format, Header, Session, Summary } from "./types.js" */

/** @typedef {Summary & { index: number }} Item */

export class Report {
  /** @type {Header} */
  header = parsed(byId("twinpass-run", HTMLElement));
  /** @type {Format[]} */
  formats = parsed(byId("formats", HTMLElement));
  /** @type {Session | null} */
  session = parsed(byId("session", HTMLElement));
  /** @type {Item[]} */
  items = this.header.entries.map((summary, index) => ({ ...summary, index }));
  isFinished = false;

  /**
   * @param {Item} item
   * @returns {Entry}
   */
  entry({ index }) {
    return parsed(document.getElementsByClassName("twinpass-entry")[index]);
  }

  /** @param {Item} item */
  statusOf({ index, failed, golden }) {
    return this.session?.decisions[index] ?? (failed || golden ? "failed" : "held");
  }

  /**
   * Whether it can be accepted or rejected now.
   * @param {Item} item
   */
  isOpen({ index, golden }) {
    return this.session?.read_only === null && golden !== null && !this.session.decisions[index];
  }

  /**
   * Gives the reasons for those that the server refused. The rest are done.
   * @param {Decision} decision
   * @param {Item[]} items
   */
  async decide(decision, items) {
    if (!this.session) return [];
    const [{ edition }, entries] = [this.session, items.map((it) => it.index)];
    const response = await post("decide", { edition, decision, entries });
    /** @type {{ decisions: Session["decisions"], errors: string[] }} */
    const { decisions, errors } = await response.json();
    this.session.decisions = decisions;
    return errors;
  }

  /** Stops the server. */
  async finish() {
    await post("finish", {});
    this.isFinished = true;
    if (this.session) this.session.read_only = "the review is finished";
  }
}

/** @param {Element} script */
function parsed(script) {
  return JSON.parse(script.textContent ?? "");
}

/**
 * @param {string} action
 * @param {object} body
 */
async function post(action, body) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const response = await fetch(`/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Twinpass-Token": token },
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server has stopped. Run `twinpass review` again.")));
  if (!response.ok) throw new Error(await response.text());
  return response;
}
