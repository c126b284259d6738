import { statSync } from "node:fs";
import { join } from "node:path";
import { inspectDatabase, readHistory, readRevisions } from "@etcdward/bbolt";
import { describe, expect, test } from "vitest";
import { ROOT } from "../harness/index.ts";
import { boot, expectUsable, never, observe, rebuild, startSource } from "../harness/rebuilding.ts";
import { testWorld } from "../harness/vitest.ts";

const SEED = Number(process.env.SEED ?? 1);

describe.each([
  { recorded: "etcd", booted: "etcd" },
  { recorded: "etcd-3.4", booted: "etcd-3.4" },
  { recorded: "etcd-3.4", booted: "etcd" },
])("recorded on $recorded and booted on $booted", ({ recorded, booted }) => {
  const seed = `${SEED}/${recorded}/${booted}`;
  const restore = async (world, source, base, { revision, compactRevision: compactAt }) =>
    boot(world, await rebuild(world, { base, revision, compactAt, changes: source.changesTo(revision) }), booted);

  test("every moment of a random history equals etcd's own answer, and its hash", { timeout: 600_000 }, async () => {
    const world = testWorld();
    const source = await startSource(world, recorded, seed);
    const bases = [await source.save()];
    const moments = [];
    for (const event of ["nothing", "compact", "save", "compact on a deletion", "compact"]) {
      await source.write(150);
      if (event === "save") bases.push(await source.save());
      if (event === "compact") await source.compact(1 + source.below(60));
      if (event === "compact on a deletion") {
        await source.client.kv.deleteRange({ key: Buffer.from("/registry/e"), range_end: Buffer.from("/registry/f") });
        await source.compact();
        expect(source.changes.at(-1).deleted).toBe(true);
      } else await source.write(source.below(20));
      moments.push({ base: bases.at(-1), moment: await source.observe() });
    }
    expect(moments[0].moment.compactRevision).toBe(-1);
    for (const { base, moment } of [...moments, { ...moments.at(-1), base: bases[0] }]) {
      const restored = await restore(world, source, base, moment);
      expect(await observe(restored)).toEqual(moment);
      await expectUsable(world, restored);
      await restored.member.stop();
    }
  });

  test("going back inside a snapshot is exact down to its compacted revision", { timeout: 600_000 }, async () => {
    const world = testWorld();
    const source = await startSource(world, recorded, seed);
    await source.write(100);
    await source.client.kv.deleteRange({ key: Buffer.from("/registry/e"), range_end: Buffer.from("/registry/f") });
    await source.compact();
    const moments = [await source.observe()];
    await source.write(100);
    moments.push(await source.observe());
    const [revoked] = Object.keys(moments[1].leases);
    await source.client.leaseClient.leaseRevoke({ ID: revoked });
    await source.client.put("/later").value("write");
    const [base, newest] = [await source.save(), await source.observe()];

    const stored = await Array.fromAsync(readHistory(base, moments[0].revision + 1, never));
    const ttls = new Map(stored.flatMap(({ leases }) => leases));
    expect(ttls.has(BigInt(revoked))).toBe(false);
    const flat = (changes) => changes.map((each) => ({ ...each, bytes: each.bytes.toString("latin1") }));
    expect(flat(stored.flatMap(({ changes }) => changes))).toEqual(
      flat(source.changes.filter(({ revision }) => revision > moments[0].revision && revision <= newest.revision)),
    );
    for (const moment of moments) {
      const restored = await boot(world, await rebuild(world, { base, revision: moment.revision }), booted);
      const leases = Object.entries(moment.leases).map(([id, { keys }]) => [
        id,
        { keys, ttl: ttls.get(BigInt(id)) ?? 60 },
      ]);
      expect(await observe(restored)).toEqual({ ...moment, leases: Object.fromEntries(leases) });
      await restored.member.stop();
    }
    await expect(rebuild(world, { base, revision: moments[0].revision - 1 })).rejects.toMatchObject({
      reason: "Compacted",
    });
  });
});

test.each(["etcd", "etcd-3.4"])(
  "on %s, a raised revision equals etcdutl's, and can be a base again",
  async (binary) => {
    const world = testWorld();
    const source = await startSource(world, binary, SEED);
    await source.write(100);
    const [base, { revision }] = [await source.save(), await source.observe()];
    const raiseTo = revision + 5e9;
    const ours = await boot(world, await rebuild(world, { base, revision, raiseTo }), binary);
    const stock = await boot(world, base, binary, ["--bump-revision=5000000000", "--mark-compacted"]);
    expect(await observe(ours)).toEqual({ ...(await observe(stock)), revision: raiseTo, compactRevision: raiseTo });

    const save = async () => {
      const path = join(world.folder("saved"), "snapshot.db");
      await ours.member.ctl("snapshot", "save", path);
      return path;
    };
    const raised = await save();
    expect(await readRevisions(raised)).toEqual({ revision: raiseTo, compactedRevision: raiseTo });
    await expect(rebuild(world, { base: raised, revision })).rejects.toMatchObject({ reason: "Compacted" });
    for (const value of ["1", "2", "3"]) await ours.client.put("/later").value(value);
    const later = await save();
    await ours.client.kv.compact({ revision: raiseTo + 2, physical: true });
    const changes = (after) => readHistory(later, after + 1, never);
    const file = await rebuild(world, { base: raised, revision: raiseTo + 3, compactAt: raiseTo + 2, changes });
    expect(await observe(await boot(world, file, binary))).toEqual(await observe(ours));
  },
);

test("a tree of several levels survives being emptied, and users come from the base", async () => {
  const world = testWorld();
  const source = await startSource(world, "etcd", SEED);
  await source.member.ctl("user", "add", "somebody", "--no-password");
  const output = join(world.folder("deep"), "snapshot.db");
  await world.must("node", [
    join(ROOT, "test/harness/rebuild-load.ts"),
    await source.save(),
    output,
    "70000",
    "churn",
    "keep-history",
  ]);
  const restored = await boot(world, output, "etcd");
  expect(await restored.member.ctl("user", "list")).toContain("somebody");
  await expectUsable(world, restored);
});

test("memory follows the live keys, not the changes, deleted keys or dead leases", { timeout: 900_000 }, async () => {
  const world = testWorld();
  const empty = await (await startSource(world, "etcd", SEED)).save();
  const run = async (base, count, workload) => {
    const output = join(world.folder(workload), "snapshot.db");
    const script = join(ROOT, "test/harness/rebuild-load.ts");
    return { output, ...JSON.parse(await world.must("node", [script, base, output, String(count), workload])) };
  };
  const [few, many] = [await run(empty, 300_000, "churn"), await run(empty, 3_000_000, "churn")];
  expect(many.peakMiB - few.peakMiB).toBeLessThan(40);
  expect(statSync(many.output).size).toBeLessThan(100_000);

  const base = await run(empty, 240_000, "update");
  expect(statSync(base.output).size).toBeGreaterThan(500e6);
  const { output, peakMiB } = await run(base.output, 1_000_000, "update");
  expect(peakMiB).toBeLessThan(300);
  expect((await inspectDatabase(output, never)).keys).toBe(240_001);
});
