// Revisions order snapshots, whatever a clock says, and every restore ends a lineage.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  DAY,
  firstPass,
  latestOn,
  pruneOn,
  saveOn,
  shiftedClock,
  startBucket,
  startEtcd,
  startMinio,
  steerableClock,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio });

async function start(keep) {
  const world = testWorld();
  const [member] = await startEtcd(world);
  const place = await startBucket(world, servers.store, member, {
    retention: { keep },
    snapshot: { compression: "none" },
  });
  const write = async (count = 1) => {
    const client = member.client();
    for (let index = 0; index < count; index++) await client.put(`/registry/pods/default/${index}`).value("x");
    client.close();
  };
  const writeAndSave = (host = place.node, env = {}) => write().then(() => saveOn(host, env));
  /** Replaces the member's data, under the same names and so with the same ids. Returns its revision. */
  const restoreBy = async (restore) => {
    await member.wipe();
    const { name, dataDir, peerUrl } = member;
    await restore([
      `--data-dir=${dataDir}`,
      `--name=${name}`,
      `--initial-cluster=${name}=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
    ]);
    await member.launch().healthy();
    return JSON.parse(await until("a read", () => member.ctl("get", "/first", "-w", "json"))).header.revision;
  };
  return { ...place, write, writeAndSave, restoreBy };
}

test.each([
  { which: "a fresh host", hostOf: ({ hostWith }) => hostWith({ node: "cp-2" }) },
  { which: "the same host", hostOf: ({ node }) => node },
])("Kept: the newest data stays, and is latest, when the clock of $which is three days behind", async ({ hostOf }) => {
  const place = await start(2);
  const { bucket, node, writeAndSave } = place;
  const [, second] = [await writeAndSave(), await writeAndSave()];
  const late = hostOf(place);
  const newest = await writeAndSave(late, shiftedClock(-3 * DAY));
  await pruneOn(node);
  expect((await bucket.snapshots()).sort()).toEqual([second, newest].sort());
  expect(late.files()).toContain(newest);
  expect(await latestOn(node)).toBe(newest);
});

test("Kept: a restore with the same names ends a lineage, and a second restore raises the revision further", async () => {
  const { bucket, node, writeAndSave, restoreBy } = await start(1);
  const before = await writeAndSave();
  const restore = () => restoreBy((flags) => node.run("restore", before, ...flags));
  const first = await restore();
  const [, after] = [await writeAndSave(), await writeAndSave()];
  const second = await restore();
  expect.soft(second).toBeGreaterThan(first + 2);

  const { results } = await pruneOn(node);
  expect([await bucket.snapshots(), node.files()]).toEqual([
    [before, after],
    [before, after],
  ]);
  expect(results.filter(({ snapshot }) => snapshot === before)).toMatchObject(
    Array(2).fill({ reason: "FormerLineage" }),
  );
});

test("Kept: a clock that jumps a year ahead under an agent does not expire a former lineage on its disk", async () => {
  const { world, node, writeAndSave, restoreBy } = await start(3);
  const before = [await writeAndSave(), await writeAndSave()];
  await restoreBy((flags) => node.run("restore", before[1], ...flags));
  const after = await writeAndSave();
  const clock = join(world.dir, "clock");
  writeFileSync(clock, "0".padEnd(20));
  const service = await node
    .configure({ health: { interval: "200ms" } })
    .serve("standalone", { env: steerableClock(clock) });
  await firstPass(service);
  writeFileSync(clock, String(366 * DAY).padEnd(20), { flag: "r+" });
  await until("the jump", () => service.metric('problem{id="clock"'));
  const { results } = await pruneOn(node);
  expect(results.filter(({ snapshot }) => snapshot === before[0])).toMatchObject(
    Array(2).fill({ reason: "FormerLineage" }),
  );
  expect(node.files()).toEqual([...before, after]);
});

test.each([
  { how: "no bump", bump: [] },
  { how: "a small bump", bump: ["--bump-revision=1000", "--mark-compacted"] },
])(
  "Kept: a restore by etcdutl with $how ends a lineage, although writes have since passed the old revision",
  async ({ bump }) => {
    const { world, bucket, node, write, writeAndSave, restoreBy } = await start(1);
    await write(5);
    const [restored, lost] = [await writeAndSave(), await writeAndSave()];
    const file = join(node.snapshotDir, restored);
    await restoreBy((flags) => world.must("etcdutl", ["snapshot", "restore", file, ...flags, ...bump]));
    await write(30);
    const after = await writeAndSave();
    await pruneOn(node);
    expect([await bucket.snapshots(), node.files()]).toEqual([
      [lost, after],
      [lost, after],
    ]);
  },
);
