// The real command in a folder of its own, and a real browser.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

const TWINPASS = resolve(process.env.TWINPASS ?? assert.fail("set TWINPASS to the built command"));

/** An empty project, on a machine that is not CI. */
export class Project {
  root = mkdtempSync(join(tmpdir(), "twinpass-page-"));
  /** @type {import("node:child_process").ChildProcess[]} */
  #servers = [];

  /** @param {string} name */
  path(name) {
    return join(this.root, name);
  }

  /** @param {string} name */
  url(name) {
    return pathToFileURL(this.path(name)).href;
  }

  /** @param {string} name */
  has(name) {
    return existsSync(this.path(name));
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    writeFileSync(this.path(name), text);
  }

  /**
   * Gives what it printed.
   * @param {number} status The exit status that it must have.
   * @param {string[]} words
   * @param {Record<string, string>} [variables]
   */
  run(status, words, variables) {
    const ran = spawnSync(TWINPASS, words, { ...this.#options(variables), encoding: "utf8" });
    assert.equal(ran.status, status, ran.error ?? ran.stdout + ran.stderr);
    return ran.stdout + ran.stderr;
  }

  /** @param {string[]} words */
  git(...words) {
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
    const all = [...settings.flatMap((it) => ["-c", it]), ...words];
    const ran = spawnSync("git", all, { ...this.#options(), encoding: "utf8" });
    assert.equal(ran.status, 0, ran.error ?? ran.stderr);
  }

  /**
   * Starts `review`, and waits for its address.
   * @param {string[]} [words]
   * @param {Record<string, string>} [variables]
   */
  async review(words = [], variables) {
    const server = spawn(TWINPASS, ["review", ...words], this.#options(variables));
    this.#servers.push(server);
    let text = "";
    server.stderr.on("data", (more) => (text += more));
    const ended = once(server, "close").then(([status]) => ({ status, text }));
    /** @type {URL} */
    const url = await new Promise((found, fail) => {
      ended.then(() => fail(new Error(`the server ended: ${text}`)));
      createInterface(server.stdout).on("line", (line) => {
        text += `${line}\n`;
        const address = line.match(/http:\S+/);
        if (address) found(new URL(address[0]));
      });
    });
    return { url, ended };
  }

  async remove() {
    const running = this.#servers.filter((it) => it.kill());
    await Promise.all(running.map((it) => once(it, "close")));
    rmSync(this.root, { recursive: true });
  }

  /** @param {Record<string, string>} [variables] */
  #options(variables) {
    const isInherited = (/** @type {string} */ key) => !/^(CI$|INSTA_|CARGO_|GIT)/.test(key);
    const inherited = Object.entries(process.env).filter(([key]) => isInherited(key));
    return { cwd: this.root, env: { ...Object.fromEntries(inherited), ...variables } };
  }
}

/** Starts the browser that CHROMIUM names, or else one on the PATH. */
export async function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found ?? assert.fail("install Chromium");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  return browser.newContext({ viewport: { width: 1440, height: 900 } });
}

/**
 * Opens a page for one test, which fails if the page throws, breaks its policy, raises a dialog or
 * asks another origin for anything.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContext} browser
 * @param {string | URL} url
 */
export async function visit(test, browser, url) {
  const page = await browser.newPage();
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("dialog", (dialog) => (troubles.push(dialog.message()), dialog.dismiss()));
  page.on("console", (it) => /Content Security Policy/.test(it.text()) && troubles.push(it.text()));
  page.on("request", (it) => {
    if (new URL(it.url()).origin !== new URL(url).origin) troubles.push(it.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(String(url));
  await settled(page);
  return page;
}

/**
 * Waits until the server has answered, and the pictures are decoded and drawn.
 * @param {Page} page
 */
export async function settled(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * @param {Page} page
 * @param {string[]} keys
 */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

/**
 * Opens the entry of this name.
 * @param {Page} page
 * @param {string} name
 */
export async function choose(page, name) {
  await page
    .locator(".row")
    .and(page.getByTitle(name, { exact: true }))
    .click();
  await settled(page);
}

/**
 * Zooms to a texel, and gives its table: for each channel its name, the expected value and bits,
 * the actual ones, and their distance.
 * @param {Page} page
 * @param {number[]} texel
 */
export async function inspect(page, texel) {
  await page.fill("#texel", texel.join(", "));
  await press(page, "Enter");
  return page.$$eval("#channels tr", (rows) =>
    rows.map((row) => [...row.children].map((cell) => cell.textContent)),
  );
}

/**
 * The colour drawn in a pane, so many pixels from its middle.
 * @param {Page} page
 * @param {string} pane
 * @param {number[]} offset The default is clear of the words on a texel that has been zoomed to.
 */
export function colourIn(page, pane, offset = [-34, -34]) {
  return page.getByRole("img", { name: pane, exact: true }).evaluate((element, [x, y]) => {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const image = canvas
      .getContext("2d")
      ?.getImageData(canvas.width / 2 + x, canvas.height / 2 + y, 1, 1);
    return [...(image?.data ?? [])].slice(0, 3);
  }, offset);
}

/**
 * A small scene of one box.
 * @param {{ colour?: string, side?: number, intensity?: number }} parts
 */
export function scene({ colour = "#b4573c", side = 1, intensity = 3.4 }) {
  return `version = 1
size = [48, 27]
golden = true
materials.paint = { colour = "${colour}" }
shapes.block = { kind = "box", size_m = ${side}, material = "paint" }
instances = [{ of = "block" }]
cameras = [{ position = [2, 1.5, 3], target = [0, 0, 0] }]
sun = { intensity = ${intensity} }
shadows = { enabled = false }
checks = { only = ["finite"] }
[end]
`;
}

/** @param {string[]} files */
export function verify(files) {
  return ["verify", "--adapter", "none", ...files];
}
