// One cluster goes from new to healthy to dead, watched by one page that is never reloaded. The tests run in order.
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { KEYS, QUICK, startMinio, startSystem, World } from "../harness/index.ts";
import { agreeOnProblems, overflowingViews, paste, startChromium, visit } from "./browser.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const HEARTBEAT_TOKEN = "heartbeat-token";
const world = new World();
let browser, bucket, system, visited, page, text;

const shows = (selector, wanted) => expect.poll(() => text(selector), { timeout: 60_000 }).toMatch(wanted);
const colourOf = (selector, property = "color") =>
  page
    .locator(selector)
    .first()
    .evaluate((node, name) => getComputedStyle(node)[name].match(/\d+/g).map(Number), property);
const isGrey = ([red, green]) => Math.abs(red - green) < 15;

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(await world.port(), "127.0.0.1"), "listening");
  world.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

beforeAll(async () => {
  [browser, bucket] = await Promise.all([
    startChromium(world),
    startMinio(world).then((store) => store.newBucket("backups")),
  ]);
  const monitor = await listen((_, response) => response.writeHead(500).end());
  system = await startSystem(world, {
    etcd: { size: 3, flags: [`--quota-backend-bytes=${16 * 2 ** 20}`] },
    settings: {
      ...QUICK,
      cluster: "prod",
      s3: bucket.settings,
      snapshot: { heartbeatUrl: `${monitor}/${HEARTBEAT_TOKEN}` },
    },
  });
  await system.members[0].fill(4);
  visited = await visit(browser, `${system.health.url}/`);
  ({ page, text } = visited);
});
afterAll(() => world[Symbol.asyncDispose]());

test("a new cluster is healthy, and would lose everything", async () => {
  await shows("#etcd", /Healthy\s+3 of 3 nodes ready. It can lose 1 voter/);
  await shows("#loss", "Everything");
  expect(await text("#loss")).toContain("Run etcdward save");
  await shows("#members", /(cp-\d.*?Ready.*?MiB of 16.0 MiB.*?\d+% of quota.*?){3}/s);
});

test("a save shows up without a reload, and its age ticks", async () => {
  expect(await system.operator.run("save")).toMatchObject({ code: 0 });
  await shows("#points", /Stored.*3 in s3 · 3 on disk/s);
  await shows("#loss", /\d+ s\s+Stored.*s3:\/\/backups\/on-demand-cp-/s);
  await shows("#events", "Snapshot uploaded");
  const before = await text("#loss .verdict");
  await expect.poll(() => text("#loss .verdict")).not.toBe(before);
  expect(await page.locator("#problems, #stale").count()).toBe(0);
});

test("an open restore point keeps its focus and place while a drill and a newer one arrive", async () => {
  await page.locator("summary").press("Enter");
  await page.locator("#events ol").evaluate((list) => (list.scrollTop = 40));
  expect(await system.nodes[0].run("verify", "latest", "--drill")).toMatchObject({ code: 0 });
  await system.operator.run("save", "--series", "before-upgrade");
  await system.operator.run("reconcile");
  await shows("#points", /before-upgrade · 3 in s3.*on-demand.*proven by a drill/s);
  expect(await text("details[open] > summary:focus")).toContain("on-demand");
  expect(await page.locator("#events ol").evaluate((list) => list.scrollTop)).toBeGreaterThanOrEqual(40);
});

test("of a point's snapshots, the one that a drill has proven is recommended", async () => {
  const offered = await text("#loss .name");
  const { snapshots } = await system.inventory();
  const { name } = snapshots.find((each) => each.series === "before-upgrade" && !offered.includes(each.name));
  expect(await system.nodes[0].run("verify", name, "--drill")).toMatchObject({ code: 0 });
  await system.operator.run("reconcile");
  await shows("#loss", new RegExp(`which a drill has proven.*${name}`, "s"));
  expect(await text("#restore .command")).toContain(name);
});

test("it fits a phone, and follows the dark setting", async () => {
  await page.locator("#events ol").evaluate((list) => (list.scrollTop = 0));
  await page.locator("summary:focus").press("Enter");
  await page.locator("summary:focus").blur();
  expect(await overflowingViews(page, "healthy")).toEqual([]);
  expect(Math.min(...(await colourOf("html", "backgroundColor")))).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(Math.max(...(await colourOf("html", "backgroundColor")))).toBeLessThan(50);
  expect(Math.min(...(await colourOf("h1")))).toBeGreaterThan(200);
});

test("markup in a snapshot's name and in an event is shown as text, and no secret is shown", async () => {
  const name = `${MARKUP}-${Math.floor(Date.now() / 1000)}.zst`;
  await bucket.put(name, "not a snapshot");
  await system.operator.run("reconcile");
  const { streams } = await system.nats.connect();
  const message = "<script>alert(2)</script> at https://user:url-password@store.invalid";
  const event = { specversion: "1.0", id: "markup", source: "test", type: "io.etcdward.upload.failed" };
  const data = {
    cluster: "prod",
    node: "cp-1",
    snapshot: name,
    reason: "Test",
    message,
    remedy: "`<b>x</b>`",
    attempts: 1,
    retryable: true,
  };
  const subject = "etcdward.v1.prod.event.cp-1.upload.failed";
  await streams.publish(subject, "not an event");
  await streams.publish(subject, JSON.stringify({ ...event, time: new Date().toISOString(), data }));

  await shows("#points", name);
  await shows("#events", /<script>alert\(2\)<\/script>.*<b>x<\/b>.*Unreadable/s);
  expect(await page.locator("main img, main script").count()).toBe(0);
  const sent = await system.health.text("/api/v1/overview");
  expect(["url-password", HEARTBEAT_TOKEN, ...Object.values(KEYS)].filter((secret) => sent.includes(secret))).toEqual(
    [],
  );
});

test("it asks no other origin, logs no error, and leaves no consumer on the bus", async () => {
  expect(new Set(visited.requests.map((url) => new URL(url).origin))).toEqual(new Set([system.health.url]));
  expect(visited.errors).toEqual([]);
  expect(visited.response.headers()["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  const { manager } = await system.nats.connect();
  const consumers = await manager.consumers.list("ETCDWARD_EVENTS_prod").next();
  expect(consumers.map(({ name }) => name)).toEqual(["etcdward-reconciler"]);
});

test("it works under a path prefix and with a wrong clock, and rests while hidden", async () => {
  const proxy = await listen(async (request, response) => {
    if (!request.url.startsWith("/some/proxy/")) return response.writeHead(404).end();
    const answer = await system.health.get(request.url.slice("/some/proxy".length));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  const other = await visit(browser, `${proxy}/some/proxy/`, (fresh) => fresh.clock.install({ time: "2040-01-01" }));
  await expect.poll(() => other.text("#loss .verdict")).toMatch(/^(\d+ min )?\d+ s\s+Stored/);
  expect(other.errors).toEqual([]);

  // Headless pages are never hidden. The count is taken in the page, in the same step, so that no poll slips between.
  const setHidden = (hidden) =>
    other.page.evaluate((value) => {
      const real = fetch;
      window.polls ??= ((window.fetch = (...args) => (window.polls++, real(...args))), 0);
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await setHidden(true);
  await other.page.clock.runFor(30_000);
  expect(await other.page.evaluate(() => window.polls)).toBe(0);
  await setHidden(false);
  await expect.poll(() => other.page.evaluate(() => window.polls)).toBeGreaterThan(0);
  await other.page.close();
});

test("a service that hangs turns the page stale, until it answers again", async () => {
  expect(isGrey(await colourOf("#etcd .verdict"))).toBe(false);
  system.health.signal("SIGSTOP");
  await shows("#stale", /this data is \d+ s old. This page cannot reach the health service/);
  expect(await text("#etcd")).toMatch(/Unknown\s+Last known: Healthy/);
  expect(await text("#members h2")).toMatch(/Old data, from \d+ s ago/);
  for (const part of ["#etcd .verdict", "#loss .verdict", "#members .badge"])
    expect(isGrey(await colourOf(part)), part).toBe(true);
  system.health.signal("SIGCONT");
  await shows("#etcd .verdict", "Healthy");
  expect(await page.locator("#stale").count()).toBe(0);
});

test("a node whose member and agent die together is down, by the others' word", async () => {
  system.agents[2].signal("SIGKILL");
  await system.members[2].stop();
  await shows("#members", /cp-3[^\n]*\s+Down\s+Its agent is silent, and the others cannot reach it/);
  expect(await text("#etcd")).toMatch(/Degraded\s+2 of 3 nodes ready. It cannot lose a voter/);
  await agreeOnProblems(page, system.health, ["MemberDown"]);
  expect(await text("#problems .remedy code")).toContain("etcdward member replace cp-3");
});

test("without quorum it names the survivor, and then restores what was saved there", async () => {
  await system.members[0].ctl("put", "last-write", "only the survivor's snapshot has this");
  await system.members[1].stop();
  await shows("#etcd", /Quorum lost.*Still running: cp-1/s);
  expect(await text("#members")).toMatch(/cp-1[^\n]*\s+Survivor/);
  expect(await text("#restore")).toMatch(/before-upgrade-.*First run etcdward save --direct on cp-1/s);

  const [{ snapshot }] = (await system.nodes[0].run("save", "--direct")).results;
  await shows("#restore", new RegExp(`${snapshot}.*saved on a survivor`, "s"));
  expect(await text("#points summary")).toMatch(/Without quorum[^\n]*\s+on-demand[^\n]*\s*The one to restore/);
  const { output } = await paste(world, page, "#restore", { ETCDWARD_CONFIG: system.nodes[0].configFile });
  expect(output).toMatch(new RegExp(`^Restored \\S+${snapshot} into`));
  await agreeOnProblems(page, system.health, ["NoQuorum", "MemberDown"]);
  expect(await overflowingViews(page, "no-quorum")).toEqual([]);
});

test("without the bus, even a new visitor gets what was last known, marked as old", async () => {
  await system.nats.stop();
  await shows("#stale", /this data is \d+ s old. The health service cannot read the bus/);
  await page.reload();
  await shows("#etcd", /Unknown\s+Last known: Quorum lost/);
  expect(await text("#loss")).toMatch(/Unconfirmed.*on-demand-cp-1-/s);
  expect(await text("#points h2")).toMatch(/Old data, from \d+ s ago/);
  await agreeOnProblems(page, system.health, ["NoQuorum", "MemberDown", "BusDown"]);
  expect(await overflowingViews(page, "stale")).toEqual([]);

  await system.health.stop();
  await shows("#stale", "This page cannot reach the health service");
});
