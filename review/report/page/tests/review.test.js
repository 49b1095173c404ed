// From 200 changed goldens, which the product makes, to a run that passes.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { after, before, test } from "node:test";

import {
  Project,
  choose,
  inspect,
  launch,
  press,
  scene,
  settled,
  verify,
  visit,
} from "./support.js";

/** @import { Page } from "playwright-core" */

const REPORT = "target/twinpass/report.html";
/** Each edit first shows in another pass. */
const EDITS = {
  prepass: (/** @type {number} */ at) => ({ side: 1.1 + at / 500 }),
  gbuffer: (/** @type {number} */ at) => ({ colour: `#3c57${(at + 32).toString(16)}` }),
  lighting: (/** @type {number} */ at) => ({ intensity: 5 + at / 50 }),
};
const PASSES = /** @type {(keyof typeof EDITS)[]} */ (Object.keys(EDITS));
const SCENES = Array.from({ length: 200 }, (_, at) => {
  const pass = PASSES[at % 3];
  return { stem: at === 0 ? "<script>" : `${pass}-${at}`, pass, edit: EDITS[pass](at) };
});
const FILES = SCENES.map((it) => `${it.stem}.toml`);

const project = new Project();
const browser = await launch();
after(() => Promise.all([browser.browser()?.close(), project.remove()]));

before(() => {
  // Every scene starts as the same one, so its golden is drawn once.
  project.write("first.toml", scene({}));
  project.run(1, verify(["first.toml"]), { INSTA_UPDATE: "always" });
  for (const { stem } of SCENES) {
    project.write(`${stem}.toml`, scene({}));
    for (const ending of [".snap", "-final.snap", "-final.snap.png"]) {
      copyFileSync(project.path(`first${ending}`), project.path(stem + ending));
    }
  }
  // These have their old texels cached. The rest have only hashes, as they would on CI.
  project.run(0, verify(["first.toml", ...FILES.slice(0, 4)]));
  for (const { stem, edit } of SCENES) project.write(`${stem}.toml`, scene(edit));
  project.write(".gitignore", "target\n*.snap.new*\n");
  project.git("init", "--initial-branch", "main");
  project.git("add", ".");
  project.git("commit", "--message", "Start");
  project.run(1, [...verify(FILES), "--json", "target/result.json"]);
  copyFileSync(project.path(REPORT), project.path("target/artifact.html"));
});

const isOld = (/** @type {string} */ stem) =>
  project.read(`${stem}.snap`) === project.read("first.snap");
const pending = () => readdirSync(project.root).filter((it) => /(?<!-final)\.snap\.new$/.test(it));

/**
 * @param {Page} page
 * @param {string} pass
 */
function group(page, pass) {
  return page.locator("details", { has: page.locator("summary code", { hasText: pass }) });
}

/** @param {Page} page */
function totals(page) {
  return page.locator("#totals span").allTextContents();
}

test("the report opens from a file, grouped by first changed pass", async (t) => {
  const page = await visit(t, browser, project.url("target/artifact.html"));
  assert.deepEqual(await totals(page), ["200 failed"]);
  for (const pass of PASSES) {
    const names = await group(page, pass).locator(".row .name").allTextContents();
    const stems = SCENES.filter((it) => it.pass === pass).map((it) => it.stem);
    assert.deepEqual(names.map((it) => it.replace(".toml", "")).sort(), stems.sort());
  }
  assert.equal(await page.getByRole("button", { name: "Accept" }).count(), 0);

  await group(page, "lighting").locator(".row").last().click();
  await settled(page);
  const order = await page.$$eval("#passes h3", (all) =>
    all.map((it) => it.firstChild?.textContent),
  );
  assert.deepEqual(order, ["prepass", "gbuffer", "lighting", "tonemap"]);
  assert.equal(await page.textContent("#passes .first h3"), "lightingfirst divergence");
  assert.equal(await page.textContent("#passes [aria-current]"), "colour");
  assert.equal(await page.locator("canvas").count(), 3);
});

test("a scene named <script> stays text", async (t) => {
  const page = await visit(t, browser, project.url("target/artifact.html"));
  await page.fill("#filter", "<SCRIPT>");
  await page.locator(".row:visible").click();
  assert.match(await page.innerText("#name"), /^<script>/);
  assert.match(await page.innerText("#details"), /<script>\.snap/);
  assert.equal(await page.locator("script:not([type='application/json'])").count(), 1);
});

test("the page finds the texel and the bits that the command reported", async (t) => {
  const page = await visit(t, browser, project.url("target/artifact.html"));
  const { name, comparisons } = JSON.parse(project.read("target/result.json")).scenes[3];
  const { first, differing } = comparisons.find(
    (/** @type {any} */ it) => !it.exact || it.differing,
  );
  await choose(page, name);
  assert.equal(await page.inputValue("#texel"), first.pixel.join(", "));
  assert.equal(await page.textContent("#legend .total"), String(differing));
  const [[, expected, expectedBits, actual, actualBits, distance]] = await inspect(
    page,
    first.pixel,
  );
  const read = (/** @type {string} */ text) =>
    text
      .split(/[() ]+/)
      .slice(1)
      .map(Number);
  assert.deepEqual([expected, expectedBits].map(Number), read(first.expected));
  assert.deepEqual([actual, actualBits].map(Number), read(first.actual));
  const steps = Math.abs(Number(actualBits) - Number(expectedBits));
  assert.equal(distance?.replaceAll(",", ""), `${steps} ULP`);

  // The marker and the zoom follow that texel into the next pass.
  await press(page, "]");
  assert.equal(await page.textContent("#passes [aria-current]"), "object_id");
  assert.equal(await page.inputValue("#texel"), first.pixel.join(", "));
  assert.equal(await page.textContent("#zoom"), "8000%");
});

test("on CI the review is read-only", async (t) => {
  const page = await visit(t, browser, (await project.review([], { CI: "true" })).url);
  assert.match(await page.innerText("#context"), /read-only: CI is set/);
  assert.equal(await page.getByRole("button", { name: "Accept" }).count(), 0);
  await press(page, "a");
  assert.equal(pending().length, 200);
});

test("changes are accepted and rejected one by one, and by the group", async (t) => {
  const { url, ended } = await project.review(["--json", "target/review.json"]);
  const page = await visit(t, browser, url);
  assert.deepEqual(await totals(page), ["200 failed"]);

  await page.fill("#filter", "<script>");
  await page.locator(".row:visible").click();
  await page.fill("#filter", "");
  const proposed = project.read("<script>.snap.new");
  await page.dblclick("#decide .accepted", { delay: 100 });
  await settled(page);
  assert.equal(project.read("<script>.snap"), proposed);

  const next = (await page.innerText("#name")).replace(".toml", "");
  await press(page, "r");
  assert.ok(isOld(next) && !project.has(`${next}.snap.new`));
  assert.deepEqual(await totals(page), ["198 failed", "1 accepted", "1 rejected"]);

  await group(page, "gbuffer").getByRole("button", { name: "Reject all" }).click();
  await settled(page);
  for (const pass of ["prepass", "lighting"]) {
    await group(page, pass).getByRole("button", { name: "Accept all" }).click();
    await settled(page);
  }
  assert.deepEqual(await totals(page), ["132 accepted", "68 rejected"]);
  assert.deepEqual(pending(), []);
  for (const { stem, pass } of SCENES)
    assert.equal(isOld(stem), pass === "gbuffer" || stem === next);

  await page.click("#finish");
  const { status, text } = await ended;
  assert.equal(status, 0);
  assert.match(text, /^accepted <script>.*132 accepted, 68 rejected\n$/ms);
  assert.equal(JSON.parse(project.read("target/review.json")).rejected.length, 68);
  project.run(0, verify(["<script>.toml", "lighting-2.toml", "prepass-198.toml"]));
});

test("an artifact's changes are accepted with no pending file", async (t) => {
  const page = await visit(t, browser, (await project.review(["target/artifact.html"])).url);
  // A group's button acts only on those that the filter shows.
  await page.fill("#filter", "gbuffer-19");
  await group(page, "gbuffer").getByRole("button", { name: "Accept all" }).click();
  await settled(page);
  await page.reload();
  assert.deepEqual(await totals(page), ["195 failed", "5 accepted"]);
  assert.ok(isOld("gbuffer-1"));
  project.run(0, verify(["gbuffer-19.toml", "gbuffer-199.toml"]));
});

test("--base shows a branch's changed goldens, and changes none", async (t) => {
  project.git("switch", "--create", "topic");
  project.git("commit", "--all", "--message", "Accept");
  const page = await visit(t, browser, (await project.review(["--base", "main"])).url);
  assert.equal(await page.locator(".row").count(), 137);
  assert.equal(await group(page, "gbuffer").locator(".row").count(), 5);
  assert.equal(await page.getByRole("button", { name: "Accept" }).count(), 0);
  assert.ok((await page.locator("canvas").count()) > 0);
});
