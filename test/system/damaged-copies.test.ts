// Damage and archiving belong to one copy. Whoever finds either records it, and everyone then counts on another.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  latestOn,
  pruneOn,
  s3Error,
  saveOn,
  startBucket,
  startEtcd,
  startMinio,
  startSystem,
  withByteFlipped,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });
const start = (settings = {}) => startBucket(testWorld(), servers.store, servers.members[0], settings);

test("Kept: damage that verify finds counts for retention, for latest and in the services' list", async () => {
  const { world, bucket, settings, node, hostWith } = await start();
  const [good, bad] = [await saveOn(node), await saveOn(node)];
  await bucket.put(bad, withByteFlipped(join(node.snapshotDir, bad)));
  const laptop = hostWith({ node: "laptop" });
  expect(await laptop.run("verify", bad)).toMatchObject({ code: 3, error: { reason: "Damaged" } });
  await pruneOn(laptop);
  expect(await bucket.snapshots()).toContain(good);
  expect(await latestOn(laptop)).toBe(good);

  const { operator, inventory } = await startSystem(world, { etcd: [], settings });
  expect((await inventory()).snapshots).toMatchObject([{ sound: true }, { sound: false, copies: [{ damaged: true }] }]);
  expect(await latestOn(operator)).toBe(good);
});

test("an object that is cut short is marked, its whole local copy is used, and the remedy mends it", async () => {
  const { world, bucket, node } = await start({ snapshot: { compression: "none" } });
  const name = await saveOn(node);
  const whole = readFileSync(join(node.snapshotDir, name));
  await bucket.put(name, whole.subarray(0, whole.length >> 1));
  expect((await node.text(["list"])).stdout).toContain("s3 (damaged), local");
  for (const ref of [name, "latest"]) {
    const file = join(world.folder("fetched"), "snapshot.db");
    expect(await node.run("fetch", ref, file)).toMatchObject({ code: 0, name });
    expect(readFileSync(file).equals(whole)).toBe(true);
  }

  const { error } = await node.run("verify", name);
  expect(await node.run(.../`etcdward (.*)`/.exec(error.remedy)[1].split(" "))).toMatchObject({ code: 0 });
  expect(await node.run("verify", `s3://${bucket.name}/${name}`)).toMatchObject({ code: 0 });
});

test("an archived object has its own reason and remedy, is marked, and is not latest", async () => {
  const { proxy, node, hostWith } = await start();
  const [older, archived] = [await saveOn(node), await saveOn(node)];
  proxy.fault = ({ method, path }) =>
    method === "GET" && path.endsWith(`/${archived}`) ? s3Error(403, "InvalidObjectState") : undefined;
  const laptop = hostWith({ node: "laptop" });
  expect(await laptop.run("verify", archived)).toMatchObject({
    code: 1,
    error: { reason: "Archived", remedy: expect.stringContaining("restore-object") },
  });
  expect((await laptop.text(["list"])).stdout).toContain("s3 (archived)");
  expect(await latestOn(laptop)).toBe(older);
  await pruneOn(laptop);
  expect((await laptop.run("verify", "latest")).name).toBe(older);
});

test("a drill that cannot list its destination publishes drill.skipped", async () => {
  const { proxy, node } = await start({ drill: { schedule: "* * * * * *" } });
  proxy.fault = ({ isListing }) => (isListing ? s3Error(403, "AccessDenied") : undefined);
  await node.serve("standalone");
  await expect
    .poll(async () => (await node.events("drill.skipped"))[0]?.data, { timeout: 20_000 })
    .toMatchObject({ reason: "AccessDenied", destination: "s3" });
});
