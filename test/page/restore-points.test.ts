// One node with a history in its bucket: finding a restore point, and restoring it from the page alone. The tests run in order.
import { readdirSync, readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import {
  HOUR,
  KEYS,
  manifestOf,
  QUICK,
  s3Error,
  seed,
  startMinio,
  startS3Proxy,
  startSystem,
  World,
} from "../harness/index.ts";
import { agreeOnProblems, overflowingViews, paste, startChromium, visit } from "./browser.ts";

const world = new World();
let bucket, proxy, system, page, text, manifest, keysOnly;

const shows = (selector, wanted) => expect.poll(() => text(selector)).toMatch(wanted);
const save = async (...flags) => (await system.operator.run("save", ...flags)).results[0];
const onTheNode = () => ({ ETCDWARD_CONFIG: system.nodes[0].configFile });

/** Leaves only the point that `wanted` describes in the list, and opens it. */
async function open(wanted) {
  await page.locator("#find").fill(wanted);
  await shows("#points", new RegExp(`${wanted.replaceAll(" ", ".")}.*1 to 1 of 1\\.`, "s"));
  await page.locator("summary").click();
}

beforeAll(async () => {
  const [browser, store] = await Promise.all([startChromium(world), startMinio(world)]);
  [bucket, proxy] = [await store.newBucket("backups"), await startS3Proxy(world, store)];
  const s3 = { ...bucket.settings, endpoint: proxy.endpoint, folder: "prod" };
  system = await startSystem(world, { settings: { ...QUICK, s3, retention: { keep: 100 } } });
  keysOnly = {
    ETCDWARD_S3_ACCESS_KEY: KEYS.accessKey,
    ETCDWARD_S3_SECRET_KEY: KEYS.secretKey,
    ETCDWARD_STATE_DIR: world.folder("state"),
  };
  await system.members[0].ctl("put", "key", "value");
  manifest = await bucket.json(`prod/.metadata/${(await save()).snapshot}.manifest.json`);
  ({ page, text } = await visit(browser, `${system.health.url}/`));
  await page.locator("#points", { hasText: "s3://backups/" }).waitFor();
});
afterEach(() => void (proxy.fault = () => undefined));
afterAll(() => world[Symbol.asyncDispose]());

test("the command works when pasted on a host that has only the store's keys, and on a node", async () => {
  for (const env of [keysOnly, onTheNode()]) {
    const { output, folder } = await paste(world, page, "#restore", env);
    expect(output).toContain(`Restored s3://backups/prod/${manifest.name}`);
    expect(readdirSync(folder, { recursive: true }).join()).toContain("member/snap/db");
  }
});

test("pins and the newest proof stay in view, every point can be reached, and the focus stays", async () => {
  const hoursOld = (hours) => ({ ...manifest.etcd, atMs: Date.parse(manifest.createdAt) - hours * HOUR });
  await seed(
    bucket,
    Array.from({ length: 20 }, (_, index) => hoursOld(index + 1)),
    "prod/",
  );
  await system.operator.run("reconcile");
  expect(await system.operator.run("pin", manifestOf(hoursOld(15)).name)).toMatchObject({ code: 0 });
  expect(await system.nodes[0].run("verify", manifest.name, "--drill")).toMatchObject({ code: 0 });
  await page.locator("summary", { hasText: /^2 h/ }).press("Enter");

  const newer = Array.from({ length: 12 }, (_, index) => ({
    ...manifest.etcd,
    atMs: Date.now(),
    series: `new${index}`,
  }));
  await seed(bucket, newer, "prod/");
  await system.operator.run("reconcile");
  await shows("#points summary", /(new\d+ .*){12}on-demand[^\n]*\s*Proven by a drill\s+2 h.*15 h.*Pinned$/s);
  expect(await text("details[open] > summary:focus")).toMatch(/^2 h/);
  expect(await text("#range")).toBe("1 to 12 of 33, and 3 kept in view.");

  await page.locator("#older").press("Enter");
  await shows("#range", "13 to 24 of 33.");
  await page.keyboard.press("Enter");
  await shows("#range", "25 to 33 of 33.");
  expect(await text(":focus")).toBe("Older");
  expect(await text("#points li:last-child summary")).toMatch(/^20 h/);
  await page.locator("#newer").click();
  await shows("#range", "13 to 24 of 33.");
  await open(new Date(hoursOld(17).atMs).toISOString().slice(0, 16).replace("T", " "));
  expect(await text("#points .command")).toContain(manifestOf(hoursOld(17)).name);
});

test("a name that a shell would act on is restored as it is, and a k3s snapshot as k3s needs", async () => {
  const content = readFileSync(await bucket.download(`prod/${manifest.name}`));
  const odd = `it's  $(touch a) \`touch b\` #?%20 *-1700000000.zst`;
  const k3s = { ...manifest, name: manifest.name.replace("on-demand", "k3s"), series: "k3s", restorePoint: "k3s" };
  await Promise.all([odd, k3s.name].map((name) => bucket.put(`prod/${name}`, content)));
  const described = { ...k3s, provenance: { distribution: "k3s" } };
  await bucket.put(`prod/.metadata/${k3s.name}.manifest.json`, JSON.stringify(described));
  await system.operator.run("reconcile");

  await open("touch");
  const { output, folder } = await paste(world, page, "#points", keysOnly);
  expect(output).toContain(`Restored s3://backups/prod/${odd} into`);
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^etcd-restored-/)]);

  await open("k3s");
  expect((await paste(world, page, "#points", keysOnly)).output).toContain("--cluster-reset");
});

test("one delete is one row, in words", async () => {
  const { snapshot } = await save("--series", "unwanted");
  expect(await system.operator.run("delete", snapshot)).toMatchObject({ code: 0 });
  await shows(
    "#events",
    new RegExp(`Snapshot deleted[^\\n]*\\s+[^\\n]*\\s+${snapshot}, from s3 and the disk of cp-1, as asked by `),
  );
  expect(await page.locator("#events li", { hasText: "deleted" }).count()).toBe(1);
});

test("while uploads fail the loss card says why, and the copy on the disk can be restored", async () => {
  await page.reload();
  proxy.fault = ({ method }) => (method === "GET" || method === "HEAD" ? undefined : s3Error(403, "AccessDenied"));
  const { snapshot } = await save("--series", "stranded");
  expect(await save("--series", "stranded")).toMatchObject({ outcome: "throttled" });
  await shows("#loss.warning", /Destination failing.*Destination s3 .*denied.*1 snapshot is waiting.*throttled/s);
  await agreeOnProblems(page, system.health, ["DestinationFailing"]);

  await page.locator("summary", { hasText: "stranded" }).click();
  expect(await text("details[open]")).toContain("on the disk of cp-1, so run it there");
  expect((await paste(world, page, "details[open]", onTheNode())).output).toMatch(`${snapshot} into`);
  expect(await overflowingViews(page, "uploads-fail")).toEqual([]);

  proxy.fault = () => "reset";
  await system.operator.run("reconcile");
  await shows("#doubt", "Stale");
  expect(await text("#loss.warning")).toContain("Destination s3");
  expect((await paste(world, page, "#fallback", onTheNode())).output).toMatch(`${snapshot} into`);
  expect(await overflowingViews(page, "s3-down")).toEqual([]);

  proxy.fault = () => undefined;
  await save("--series", "stranded");
  await shows("#loss.good", "Stored");
  await agreeOnProblems(page, system.health, []);
});

test("without a reconciler the list is marked stale, since a point may have been deleted", async () => {
  const name = (await text("#loss .name")).split("/").at(-1);
  await system.reconciler.stop();
  expect(await system.nodes[0].run("delete", name, "--direct")).toMatchObject({ code: 0 });
  await shows("#points", "Stale: no reconciler is running");
  expect(await page.locator("#points summary .good").count()).toBe(0);
  expect(await text("#restore")).toContain("it may have been deleted since");
  await agreeOnProblems(page, system.health, ["NoReconciler"]);
});
