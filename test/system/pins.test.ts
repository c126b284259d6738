// A pin belongs to the snapshot, and a deletion touches only what was meant, whichever place is out of reach.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  DOWN,
  pruneOn,
  s3Error,
  saveOn,
  startBucket,
  startEtcd,
  startMinio,
  startSystem,
  UP,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: startEtcd });
const start = (settings = {}) => startBucket(testWorld(), servers.store, servers.members[0], settings);
const outcomes = ({ results }) => results.map(({ location, outcome }) => `${location.split(":")[0]} ${outcome}`);

test("Kept: a pin made while the bucket is down protects the object, and then reaches other hosts", async () => {
  const { bucket, proxy, node, hostWith } = await start();
  const names = [await saveOn(node), await saveOn(node)];
  proxy.fault = DOWN;
  expect(await node.run("pin", names[0])).toMatchObject({ code: 3 });
  proxy.fault = UP;
  for (const host of [node, hostWith({ node: "laptop" })]) {
    await pruneOn(host);
    expect(await bucket.snapshots()).toEqual(names);
  }
});

test("Kept: a pin from another host protects the local copy from delete in an outage, and from retention", async () => {
  const { proxy, node, hostWith } = await start();
  const names = [await saveOn(node), await saveOn(node)];
  expect(await hostWith({ node: "laptop" }).run("pin", names[0])).toMatchObject({ code: 0 });
  proxy.fault = DOWN;
  const refused = await node.run("delete", names[0]);
  expect(node.files()).toEqual(names);
  expect(refused).toMatchObject({ code: 1, error: { reason: "PinsUnknown" } });

  proxy.fault = UP;
  await pruneOn(node);
  expect(node.files()).toEqual(names);
});

test("Honest: when the store denies a deletion, every copy stays and can be pinned", async () => {
  const { bucket, proxy, node } = await start();
  const name = await saveOn(node);
  proxy.fault = ({ method }) => (method === "DELETE" ? s3Error(403, "AccessDenied") : undefined);
  const denied = await node.run("delete", name);
  expect([node.files(), await bucket.snapshots()]).toEqual([[name], [name]]);
  expect([denied.code, ...outcomes(denied)]).toEqual([1, "s3 failed", "file refused"]);

  const pinned = await node.run("pin", name);
  expect([pinned.code, ...outcomes(pinned)]).toEqual([0, "s3 pinned", "file pinned"]);
  proxy.fault = UP;
  const newer = await saveOn(node);
  await pruneOn(node);
  expect(await bucket.snapshots()).toEqual([name, newer]);
});

test("Kept: of two clusters whose names collide, the loser reads and deletes only its own snapshot", async () => {
  const { world, bucket, node: winner, hostWith } = await start({ snapshot: { compression: "none" } });
  const [member] = await startEtcd(world);
  await member.ctl("put", "/only", "the loser's");
  const loser = hostWith({ node: "cp-1", cluster: "other", etcd: { endpoint: member.endpoint } });
  // As with a shared schedule, both save in the same second.
  const sameMoment = Date.now();
  const stoppedClock = { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${sameMoment}` };
  const name = await saveOn(winner, stoppedClock);
  expect((await loser.run("save", stoppedClock)).results).toMatchObject([{ snapshot: name, reason: "NameTaken" }]);

  const restore = () => loser.run("restore", name, "--data-dir", join(world.folder("restored"), "data"));
  expect(await restore()).toMatchObject({ code: 0, keys: 2 });
  await loser.run("delete", name, "--direct");
  expect(loser.files()).toEqual([]);
  expect(await restore()).toMatchObject({ code: 1, error: { reason: "OtherCluster" } });
  expect(await loser.run("delete", name, "--direct")).toMatchObject({ code: 1, error: { reason: "OtherCluster" } });
  expect(readFileSync(await bucket.download(name))).toEqual(readFileSync(join(winner.snapshotDir, name)));
});

test("Kept: over the bus, a variable that names another bucket is refused, as the flag is", async () => {
  const { world, bucket, settings } = await start();
  const { operator, nodes } = await startSystem(world, { etcd: servers.members, settings });
  const name = await saveOn(operator);
  for (const elsewhere of [
    [{ ETCDWARD_S3_BUCKET: "other" }],
    [{ ETCDWARD_S3_FOLDER: "other" }],
    ["--s3-bucket=other"],
  ]) {
    const refused = await operator.run("delete", name, ...elsewhere);
    expect([await bucket.snapshots(), nodes[0].files()]).toEqual([[name], [name]]);
    expect(refused).toMatchObject({ code: 2, error: { remedy: expect.stringContaining("--direct") } });
  }
  expect(await operator.run("delete", name, { ETCDWARD_S3_BUCKET: bucket.name })).toMatchObject({ code: 0 });
  expect(await bucket.snapshots()).toEqual([]);
});
