// The server takes orders only from its own page, and only about what that page shows.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";

import { Project, launch, press, scene, settled, verify, visit } from "./support.js";

const project = new Project();
const browser = await launch();
after(() => Promise.all([browser.browser()?.close(), project.remove()]));

project.write("box.toml", scene({}));
project.run(1, verify(["box.toml"]));
const { url } = await project.review();
const token = url.searchParams.get("token") ?? "";
const BALLOT = JSON.stringify({ edition: 0, decision: "accepted", entries: [0] });

/**
 * Sends what the page would to accept the one change, but for `changes`.
 * @param {{ method?: string, path?: string, body?: string, headers?: Record<string, string> }} changes
 * A header with no value is left out.
 * @param {URL} server
 */
async function send({ method = "POST", path = "/decide", body = BALLOT, headers }, server = url) {
  const own = { origin: server.origin, "twinpass-token": server.searchParams.get("token") ?? "" };
  const all = Object.fromEntries(Object.entries({ ...own, ...headers }).filter(([, it]) => it));
  const sent = request(server.origin + path, { method, headers: all });
  const [response] = await once(sent.end(method === "POST" ? body : undefined), "response");
  return { status: response.statusCode, text: await text(response) };
}

function assertUntouched() {
  assert.ok(project.has("box.snap.new") && !project.has("box.snap"));
}

test("a request that lacks any one of its credentials is refused", async () => {
  const stranger = `elsewhere.test:${url.port}`;
  /** @type {[number, Parameters<typeof send>[0]][]} */
  const cases = [
    [403, { headers: { "twinpass-token": "" } }],
    [403, { headers: { "twinpass-token": token.slice(0, -1) } }],
    [403, { headers: { "twinpass-token": `${token.slice(0, -1)}x` } }],
    [403, { headers: { "twinpass-token": "" }, path: `/decide?token=${token}` }],
    [403, { headers: { origin: "" } }],
    [403, { headers: { origin: "null" } }],
    [403, { headers: { origin: "http://127.0.0.1" } }],
    [403, { headers: { host: stranger, origin: `http://${stranger}` } }],
    [403, { headers: { "twinpass-token": "" }, path: "/finish" }],
    [403, { method: "GET", path: "/" }],
    [403, { method: "GET", path: `/?token=${token}`, headers: { host: stranger } }],
    [404, { method: "GET" }],
    [404, { method: "OPTIONS" }],
    [404, { method: "GET", path: `/box.toml?token=${token}` }],
    [400, { body: "{" }],
    [400, { headers: { cookie: "x".repeat(70_000) } }],
    [413, { body: BALLOT.padEnd(2 ** 20 + 1) }],
  ];
  for (const [status, changes] of cases) {
    assert.equal((await send(changes)).status, status, JSON.stringify(changes).slice(0, 200));
  }
  assert.match((await send({ body: BALLOT.replace("[0]", "[1]") })).text, /there is no entry 1/);
  assertUntouched();
});

test("another page can't post to it, read it or frame it, even with the token", async (t) => {
  const other = createServer((_, response) => response.end("<p>Another page")).listen(
    0,
    "127.0.0.1",
  );
  await once(other, "listening");
  t.after(() => other.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (other.address());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/`);
  const outcomes = await page.evaluate(
    async ([address, token, body]) => {
      const decide = new URL("/decide", address);
      await fetch(decide, { method: "POST", mode: "no-cors", body }).catch(() => {});
      const frame = Object.assign(document.createElement("iframe"), { src: address });
      await new Promise((loaded) => (document.body.appendChild(frame).onload = loaded));
      const post = fetch(decide, { method: "POST", headers: { "Twinpass-Token": token }, body });
      return (await Promise.allSettled([post, fetch(address)])).map((it) => it.status);
    },
    [url.href, token, BALLOT],
  );
  assert.deepEqual(outcomes, ["rejected", "rejected"]);
  assert.equal(await page.frames()[1].locator("#groups").count(), 0);
  assertUntouched();
});

test("a client that stalls holds up no other", async (t) => {
  const stalled = connect(Number(url.port), url.hostname);
  t.after(() => stalled.destroy());
  await new Promise((sent) => stalled.write("POST /decide HTTP/1.1\r\nHost: 127.0", sent));
  assert.equal((await send({ method: "GET", path: `/${url.search}` })).status, 200);
  assert.equal(stalled.bytesRead, 0, "it has not been given up on yet");
});

test("on CI even the page's own request writes nothing", async () => {
  const answer = await send({}, (await project.review([], { CI: "true" })).url);
  assert.deepEqual(answer, { status: 403, text: "Nothing is written: CI is set." });
  assertUntouched();
});

test("bad usage exits with 2", () => {
  assert.match(project.run(2, ["review", "--port", url.port]), /cannot listen at 127\.0\.0\.1:\d+/);
  assert.match(project.run(2, ["review", "box.toml"]), /box\.toml: /);
  assert.match(project.run(2, ["review", "gone.html"]), /gone\.html: /);
});

test("a change that was made after the page loaded is not accepted unseen", async (t) => {
  const page = await visit(t, browser, url);
  project.write("box.toml", scene({ side: 2 }));
  project.run(1, verify(["box.toml"]));
  await press(page, "a");
  assert.match(await page.innerText("#error"), /box\.snap/);
  assertUntouched();

  await page.reload();
  await settled(page);
  assert.equal((await send({})).status, 409);
  assertUntouched();
  // What every refusal above was one step from.
  assert.equal((await send({ body: BALLOT.replace("0", "1") })).status, 200);
  project.run(0, verify(["box.toml"]));
  assert.equal(project.run(0, ["review"]), "nothing to review\n");
});
