// What the page shows of pictures whose every bit is known.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { Picture } from "../src/picture.js";
import { decodePng } from "../src/png.js";
import { artifact, bitsOf, entry, packed, png } from "./artifact.js";
import { Project, choose, colourIn, inspect, launch, press, settled, visit } from "./support.js";

/** @import { Format } from "../src/types.js" */

const MARKUP = `</script><img src=x onerror="alert(1)"><!--`;
const [RED, MAGENTA, YELLOW] = [
  [255, 61, 61],
  [255, 0, 255],
  [255, 225, 77],
];

const ramp = (/** @type {number} */ x) => bitsOf(0.5 + x / 1024);
const solid = (/** @type {number} */ word) => packed("Rgba8Unorm", [8, 8], () => [word]);
const row = (/** @type {string} */ format, /** @type {number[][]} */ ...texels) =>
  packed(format, [texels.length, 1], (x) => texels[x]);

const ENTRIES = [
  entry("one-ulp", {
    look: "depth",
    expected: packed("Depth32Float", [400, 300], (x) => [ramp(x)]),
    actual: packed("Depth32Float", [400, 300], (x, y) => [
      ramp(x) + Number((x === 256 && y === 40) || (x === 20 && y === 280)),
    ]),
  }),
  entry("solid", { expected: solid(0xff0000c8), actual: solid(0x00c80000) }),
  entry("halves", {
    look: "hdr",
    expected: row("Rgba16Float", [0x3c00_0001, 0x7bff_0000], [0, 0]),
    actual: row("Rgba16Float", [0x7e00_8001, 0x7c00_8000], [0, 0]),
  }),
  entry("rules", {
    expected: row("R8Unorm", [0], [0], [0], [0], [0], [0]),
    actual: row("R8Unorm", [0], [1], [1], [1], [1], [1]),
    verdicts: row("R8Uint", [0], [1], [2], [3], [4], [5]),
  }),
  entry(
    "looks",
    { look: "depth", actual: row("Depth32Float", ...[0, 0.002, 0.001].map((it) => [bitsOf(it)])) },
    { look: "depth", actual: row("Depth32Float", ...[1, 0.998, 0.999].map((it) => [bitsOf(it)])) },
    { look: "normal", actual: row("Rgba8Snorm", [0x00_7f81], [0], [0]) },
    { look: "id", actual: row("R32Uint", [0], [1], [2]) },
    { look: "hdr", actual: row("R32Float", ...[1, 4, 16].map((it) => [bitsOf(it)])) },
  ),
  entry("grown", { expected: row("R8Uint", [7]), actual: row("R8Uint", [7], [9]) }),
  entry("damaged", { actual: { ...solid(1), png: solid(1).png.slice(0, 64) } }),
  entry("bare", { note: "its texels are not cached" }),
  entry(MARKUP, { pass: MARKUP, name: MARKUP, against: MARKUP, note: MARKUP, actual: solid(1) }),
];

const project = new Project();
const browser = await launch();
/** @type {URL} */
let url;

before(async () => {
  project.write("made-up.html", artifact(ENTRIES, [MARKUP]));
  ({ url } = await project.review(["made-up.html"]));
});
after(() => Promise.all([browser.browser()?.close(), project.remove()]));

/**
 * @param {import("node:test").TestContext} test
 * @param {string} name
 */
function open(test, name) {
  return visit(test, browser, `${url}#${encodeURIComponent(name)}`);
}

test("every bit comes through each of PNG's filters", async () => {
  const noise = (/** @type {number} */ at) => Math.imul(at * at, 0x9e3779b9) >>> 0;
  const rows = Array.from({ length: 15 }, (_, y) =>
    Uint32Array.from({ length: 9 }, (_, x) => noise(9 * y + x)),
  );
  const bytes = new Uint8Array(png(rows));
  assert.deepEqual(
    [...(await decodePng(bytes, 9, 15))],
    rows.flatMap((it) => [...it]),
  );
  await assert.rejects(decodePng(bytes, 15, 9), /not an RGBA PNG of 15 × 9/);
});

test("every format has the values and distances that the product gives it", async (t) => {
  /** @type {Format[]} */
  const formats = JSON.parse((await (await open(t, "solid")).textContent("#formats")) ?? "");
  // The crate's own tests hold this file to what the product computes.
  const lines = readFileSync(new URL("texels.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const numbers = (/** @type {string} */ text) =>
    text.replaceAll("inf", "Infinity").split(" ").map(Number);
  const untried = new Set(formats);
  for (const line of lines) {
    const [name, ...columns] = line.trim().split(" | ");
    const [words, values, distances] = columns.map(numbers);
    const format = formats.find((it) => it.name === name) ?? assert.fail(line);
    const pair = new Picture(format, [2, 1], Uint32Array.from(words));
    assert.deepEqual(
      format.channels.map((it) => pair.distance(0, pair, 1, it)),
      distances,
      line,
    );
    for (const [at, channel] of format.channels.entries()) {
      const [ours, theirs] = [pair.value(0, channel), values[at]];
      const linear = ours <= 0.04045 ? ours / 12.92 : ((ours + 0.055) / 1.055) ** 2.4;
      // The product rounds a fraction to an `f32`, and decodes sRGB by an approximation.
      if (channel.kind === "srgb") assert.ok(Math.abs(linear - theirs) < 1e-4, line);
      else if (channel.kind.endsWith("norm")) assert.ok(Math.abs(ours - theirs) < 2 ** -23, line);
      else assert.equal(ours, theirs, line);
    }
    untried.delete(format);
  }
  assert.deepEqual([...untried], []);
});

test("one texel that is one ULP off is marked, and its values are exact", async (t) => {
  const page = await open(t, "one-ulp");
  assert.equal(await page.inputValue("#texel"), "256, 40");
  await press(page, "-");
  const reds = await page.getByRole("img", { name: "difference" }).evaluate((element) => {
    const canvas = /** @type {HTMLCanvasElement} */ (element);
    const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
    return new Uint32Array(data?.buffer ?? new ArrayBuffer(0)).filter((it) => it === 0xff3d3dff)
      .length;
  });
  assert.ok(reds >= 2, "neither fades when the picture is shrunk");
  await press(page, "f", "3");
  const zoom = parseInt((await page.textContent("#zoom")) ?? "") / 100;
  const ray = [(256.5 - 200) * zoom + 22, (40.5 - 150) * zoom];
  const near = await Promise.all(
    [-1, 0, 1].map((it) => colourIn(page, "difference", [ray[0], ray[1] + it])),
  );
  assert.ok(
    near.some((it) => String(it) === String(YELLOW)),
    String(near),
  );

  await press(page, "n");
  assert.equal(await page.inputValue("#texel"), "20, 280");
  await press(page, "n", "z");
  assert.equal(await page.textContent("#zoom"), "8000%");
  assert.deepEqual(await colourIn(page, "difference"), RED);
  assert.deepEqual(await inspect(page, [256, 40]), [
    ["Z", "0.75", "0x3f400000", "0.75000006", "0x3f400001", "1 ULP"],
  ]);
  await press(page, "ArrowRight");
  assert.equal(await page.textContent("#verdict"), "same");
});

test("the wheel zooms about the pointer, a drag pans and a click marks", async (t) => {
  const page = await open(t, "one-ulp");
  const { x, y, width, height } =
    (await page.locator("canvas").first().boundingBox()) ?? assert.fail();
  const under = async (/** @type {number} */ across) => {
    await page.mouse.move(x + across, y + height / 2 + 30);
    return page.inputValue("#texel");
  };
  const texel = await under(width / 3);
  await page.mouse.wheel(0, -800);
  await page.waitForFunction(
    () => parseInt(document.getElementById("zoom")?.textContent ?? "") > 999,
  );
  assert.notEqual(await under(width / 2), texel);
  assert.equal(await under(width / 3), texel);
  await page.mouse.down();
  await under(width / 2);
  await page.mouse.up();
  await under(0);
  assert.equal(await under(width / 2), texel);
  await page.mouse.down();
  await page.mouse.up();
  await page.mouse.move(0, 0);
  assert.equal(await page.inputValue("#texel"), texel);
});

test("keys 1, 2 and 3, side by side, and the wipe", async (t) => {
  const page = await open(t, "solid");
  const sides = { expected: [200, 0, 0], actual: [0, 0, 200], difference: RED };
  for (const [side, colour] of Object.entries(sides)) {
    assert.deepEqual(await colourIn(page, side, [20, 20]), colour);
  }
  for (const [at, [side, colour]] of Object.entries(sides).entries()) {
    await press(page, String(at + 1));
    assert.equal(await page.locator("canvas").count(), 1);
    assert.deepEqual(await colourIn(page, side, [20, 20]), colour);
  }
  await press(page, "5");
  const wiped = (/** @type {number} */ x) => colourIn(page, "expected and actual", [x, 20]);
  assert.deepEqual([await wiped(-20), await wiped(20)], [sides.expected, sides.actual]);
  const { x, y } =
    (await page.getByRole("slider", { name: "Wipe" }).boundingBox()) ?? assert.fail();
  await page.mouse.move(x + 10, y + 99);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 99);
  await page.mouse.up();
  await settled(page);
  assert.deepEqual([await wiped(20), await wiped(80)], [sides.expected, sides.actual]);
});

test("distances cross zero, and a NaN has none", async (t) => {
  const page = await open(t, "halves");
  assert.deepEqual(await inspect(page, [0, 0]), [
    ["R", "5.9604645e-8", "0x0001", "-5.9604645e-8", "0x8001", "3 ULP"],
    ["G", "1", "0x3c00", "NaN", "0x7e00", "NaN"],
    ["B", "0", "0x0000", "-0", "0x8000", "1 ULP"],
    ["A", "65504", "0x7bff", "inf", "0x7c00", "1 ULP"],
  ]);
  assert.deepEqual(await colourIn(page, "actual"), MAGENTA);
});

test("each explanation has its own colour, which its legend shows and can hide", async (t) => {
  const page = await open(t, "rules");
  const seen = new Set();
  for (const [at, rule] of ["unexplained", "edge", "tie", "threshold", "bound"].entries()) {
    await inspect(page, [at + 1, 0]);
    assert.equal(await page.textContent("#verdict"), rule);
    const label = page.locator("#legend label", { hasText: `${rule} 1` });
    const swatch = await label.locator(".swatch").evaluate((it) => it.style.backgroundColor);
    assert.equal(`rgb(${(await colourIn(page, "difference")).join(", ")})`, swatch);
    seen.add(swatch);
    await label.click();
    assert.equal(new Set(await colourIn(page, "difference")).size, 1, "it is grey");
  }
  assert.equal(seen.size, 5);
});

test("depth either way round, normals, ids and HDR can be told apart by eye", async (t) => {
  const page = await open(t, "looks");
  const three = async () => {
    await inspect(page, [1, 0]);
    return Promise.all([-114, -34, 50].map((x) => colourIn(page, "actual", [x, -34])));
  };
  for (const way of ["reversed", "forward"]) {
    const [[background], [near], [far]] = await three();
    assert.ok(background === 0 && far > 40 && near > far + 100, `${way}: ${[near, far]}`);
    await press(page, "]");
  }
  assert.deepEqual((await three())[0], [0, 255, 128]);
  await press(page, "]");
  const [none, one, two] = await three();
  assert.deepEqual(none, [0, 0, 0]);
  assert.ok(one.some((part, at) => Math.abs(part - two[at]) > 60));
  await press(page, "]");
  const [[dim], [bright], [brightest]] = await three();
  assert.ok(dim < bright && bright < brightest && brightest < 255);
  await page.fill("#exposure", "-2");
  assert.equal((await three())[1][0], dim);
});

test("a picture that grew, is damaged or is missing says so", async (t) => {
  const page = await open(t, "grown");
  assert.match(await page.innerText("#facts"), /R8Uint 1 × 1 became R8Uint 2 × 1/);
  assert.deepEqual(await inspect(page, [1, 0]), [["R", "–", "", "9", "0x09", ""]]);
  assert.deepEqual(await colourIn(page, "difference"), RED);
  await choose(page, "damaged");
  assert.match(await page.innerText("#stage"), /can't be shown: its PNG is damaged/);
  await press(page, "k");
  assert.equal(await page.innerText("#stage"), "its texels are not cached");
});

test("markup stays text in every field", async (t) => {
  const page = await open(t, MARKUP);
  const places = [
    "#name",
    "#headline",
    "#against",
    "#passes h3",
    "#passes button",
    "#facts",
    "#details",
    "#unused",
  ];
  for (const place of places) assert.ok((await page.textContent(place))?.includes(MARKUP), place);
  assert.equal(await page.locator("img").count(), 0);
});
