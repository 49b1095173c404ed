// Starts the page, and binds each command to its keys and its button.

import { App, showError } from "./app.js";
import { byId, element, fill, messageOf } from "./dom.js";

/**
 * @typedef {object} Command
 * @property {string} about
 * @property {Record<string, () => void>} keys By `KeyboardEvent.key`.
 */

/** @type {Record<string, string>} */
const KEY_CAPS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
const DECISION_KEYS = ["a", "r"];

try {
  start(new App());
} catch (error) {
  showError(`This report can't be shown: ${messageOf(error)}.`);
}

/** @param {App} app */
function start(app) {
  const commands = commandsOf(app);
  const actions = new Map(commands.flatMap((it) => Object.entries(it.keys)));
  for (const button of document.querySelectorAll("button")) {
    const key = button.dataset.key ?? "";
    // The second click of two would fall on the next change, unseen.
    const isTooSoon = (/** @type {MouseEvent} */ click) =>
      DECISION_KEYS.includes(key) && click.detail > 1;
    button.addEventListener("click", (click) => isTooSoon(click) || actions.get(key)?.());
  }
  byId("finish", HTMLElement).onclick = () => app.finish();

  const rows = commands.map(({ about, keys }) => {
    const caps = Object.keys(keys).map((key) => element("kbd", {}, KEY_CAPS[key] ?? key));
    return element("tr", {}, element("th", {}, ...caps), element("td", {}, about));
  });
  fill(byId("keys", HTMLElement), ...rows);

  document.onkeydown = (event) => {
    const { key, target } = event;
    const isControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    const isText = isControl && ["text", "search"].includes(target.type);
    if (isText && ["Enter", "Escape"].includes(key)) target.blur();
    if (isText || (isControl && key in KEY_CAPS) || byId("help", HTMLDialogElement).open) return;
    // Some keyboards need AltGr, which is Ctrl with Alt, for a bracket.
    if (event.metaKey || event.ctrlKey !== event.altKey) return;
    // Nothing is decided by a key that is held down, or one that may mean a channel in a menu.
    if (DECISION_KEYS.includes(key) && (event.repeat || target instanceof HTMLSelectElement))
      return;
    const action = actions.get(key === "=" ? "+" : key);
    if (!action) return;
    event.preventDefault();
    action();
  };
}

/**
 * @param {App} app
 * @returns {Command[]}
 */
function commandsOf(app) {
  const { viewer } = app;
  return [
    {
      about: "Expected, actual, difference",
      keys: {
        1: () => viewer.setMode("expected"),
        2: () => viewer.setMode("actual"),
        3: () => viewer.setMode("difference"),
      },
    },
    {
      about: "Side by side, wipe",
      keys: { 4: () => viewer.setMode("beside"), 5: () => viewer.setMode("wipe") },
    },
    {
      about: "Next, previous entry",
      keys: { j: () => app.stepEntry(1), k: () => app.stepEntry(-1) },
    },
    {
      about: "Previous, next attachment",
      keys: { "[": () => app.stepAttachment(-1), "]": () => app.stepAttachment(1) },
    },
    {
      about: "Mark the next, previous spot of wrong texels",
      keys: { n: () => viewer.stepSpot(1), p: () => viewer.stepSpot(-1) },
    },
    {
      about: "Move the marker by a texel",
      keys: {
        ArrowLeft: () => viewer.nudge([-1, 0]),
        ArrowRight: () => viewer.nudge([1, 0]),
        ArrowUp: () => viewer.nudge([0, -1]),
        ArrowDown: () => viewer.nudge([0, 1]),
      },
    },
    {
      about: "Zoom to the marker, fit the picture",
      keys: { z: () => viewer.zoomToMarker(), f: () => viewer.fit() },
    },
    {
      about: "Zoom in, out",
      keys: { "+": () => viewer.zoomBy(2), "-": () => viewer.zoomBy(0.5) },
    },
    { about: "Hide or show the markers", keys: { m: () => viewer.toggleMarkers() } },
    {
      about: "Accept, reject",
      keys: { a: () => app.decideCurrent("accepted"), r: () => app.decideCurrent("rejected") },
    },
    { about: "Filter the list", keys: { "/": () => byId("filter", HTMLElement).focus() } },
    { about: "These keys", keys: { "?": () => byId("help", HTMLDialogElement).showModal() } },
  ];
}
