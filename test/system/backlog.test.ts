// A local snapshot counts as uploaded only when the destination of today has said so.
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DOWN, makeAgeKey, saveOn, startBucket, startEtcd, startMinio, UP } from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });
const start = (settings = {}) => startBucket(testWorld(), servers.store, servers.members[0], settings);

test("earlier snapshots go to a new bucket with the next save, and to a new folder with the agent", async () => {
  const { node } = await start({ retention: { keep: "all" } });
  const names = [await saveOn(node)];
  const bucket = await servers.store.newBucket();
  names.push(await saveOn(node.configure({ s3: { bucket: bucket.name } })));
  expect(await bucket.snapshots()).toEqual(names);

  await node.configure({ s3: { folder: "moved" } }).serve("agent");
  await expect.poll(() => bucket.snapshots("moved/")).toEqual(names);
});

test("a waiting file whose upload state is truncated is uploaded", async () => {
  const { bucket, proxy, node } = await start();
  proxy.fault = DOWN;
  const waiting = await saveOn(node);
  const { stateDir } = node.settings;
  const states = readdirSync(stateDir, { recursive: true, encoding: "utf8" }).filter(
    (path) => path.includes(waiting) && path.endsWith(".json") && !path.includes("manifest"),
  );
  expect(states).toHaveLength(1);
  truncateSync(join(stateDir, states[0]), 20);
  proxy.fault = UP;
  await node.serve("agent");
  await expect.poll(() => bucket.snapshots(), { timeout: 20_000 }).toEqual([waiting]);
});

const PAGE = {
  status: 200,
  headers: { "content-type": "text/html" },
  body: "<html><body>Please sign in</body></html>",
};

test.each([
  { to: "every PUT", isAnswered: ({ method }) => method === "PUT" },
  { to: "the PUT of the snapshot alone", isAnswered: ({ method, isSidecar }) => method === "PUT" && !isSidecar },
])("Honest: a gateway's page in answer to $to is an outage, and is retried", async ({ isAnswered }) => {
  const { bucket, proxy, node } = await start();
  proxy.fault = (call) => (isAnswered(call) ? PAGE : undefined);
  const { code, results } = await node.run("save");
  expect([code, results[0].outcome]).toEqual([3, "local-only"]);
  proxy.fault = UP;
  const next = await saveOn(node);
  expect(await bucket.snapshots()).toEqual([results[0].snapshot, next]);
});

test("saving without recipients into a folder of encrypted snapshots warns", async () => {
  const { world, node, hostWith } = await start();
  const { recipient } = await makeAgeKey(world);
  expect((await node.configure({ encryption: { recipients: [recipient] } }).run("save")).stderr).toBe("");
  expect(await hostWith({ node: "cp-2" }).run("save")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/not encrypted.*encryption\.recipients/s),
    results: [{ outcome: "stored", reason: "Unencrypted" }],
  });
});
