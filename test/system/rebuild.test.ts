import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readHistory, readRevisions, rebuildDatabase } from "@etcdward/bbolt";
import { expect, test } from "vitest";
import { boot, expectUsable, never, observe, rebuild, startSource } from "../harness/rebuilding.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const shared = sharedServers({
  async history(world) {
    const source = await startSource(world, "etcd", 1);
    await source.write(40);
    const compacted = await source.compact(10);
    const [base, { revision: baseRevision }] = [await source.save(), await source.observe()];
    await source.write(40);
    await source.compact(15);
    return { source, compacted, base, baseRevision, moment: await source.observe() };
  },
});

test("a base and its changes give the keys, leases and hash that etcd had", async () => {
  const world = testWorld();
  const { source, base, moment } = shared.history;
  const { revision, compactRevision: compactAt } = moment;
  const file = await rebuild(world, { base, revision, compactAt, changes: source.changesTo(revision) });
  const restored = await boot(world, file, "etcd");
  expect(Object.keys(moment.leases).length).toBeGreaterThan(1);
  expect(await observe(restored)).toEqual(moment);
  await expectUsable(world, restored);
});

test("a snapshot's history is what the watch sent", async () => {
  const { source, base, baseRevision, compacted } = shared.history;
  expect(await readRevisions(base)).toEqual({ revision: baseRevision, compactedRevision: compacted });
  const batches = await Array.fromAsync(readHistory(base, compacted + 1, never));
  expect(batches.flatMap(({ changes }) => changes)).toEqual(
    source.changes.filter(({ revision }) => revision > compacted && revision <= baseRevision),
  );
  const leases = batches.flatMap((batch) => batch.leases);
  expect(leases.length).toBeGreaterThan(1);
  expect(source.granted).toEqual(expect.arrayContaining(leases));
  await expect(readHistory(base, compacted, never).next()).rejects.toMatchObject({ reason: "Compacted" });
});

test("a rebuild that cannot be exact is refused, and leaves no file", async () => {
  const { source, base, baseRevision, compacted } = shared.history;
  const output = join(testWorld().folder("refused"), "snapshot.db");
  const revision = baseRevision + 9;
  const refusal = async (job, signal = never) => {
    const error = await rebuildDatabase({ base, output, revision, ...job }, signal).catch((thrown) => thrown);
    expect(existsSync(output)).toBe(false);
    return `${error.reason}: ${error.message}. ${error.remedy}`;
  };
  const all = source.changes.filter((change) => change.revision > baseRevision && change.revision <= revision);
  const giving = (changes) => ({
    async *changes() {
      yield { changes, leases: [] };
    },
  });
  for (const missing of [baseRevision + 1, baseRevision + 4, revision]) {
    const text = await refusal(giving(all.filter((change) => change.revision !== missing)));
    expect(text).toMatch(new RegExp(`^Gap: .* Choose revision ${missing - 1} or an earlier one`));
  }
  expect(await refusal({})).toMatch(/^Gap: /);
  expect(await refusal(giving([...all, ...all]))).toMatch(/^Gap: /);
  expect(await refusal(giving(all.map((each) => ({ ...each, bytes: each.bytes.subarray(0, -1) }))))).toMatch(
    /^Damaged/,
  );
  expect(await refusal({ revision: compacted - 1 })).toMatch(
    new RegExp(`^Compacted: .* revisions ${compacted} to ${baseRevision}`),
  );
  expect(await refusal({ ...giving(all), raiseTo: revision - 1 })).toMatch(/^InvalidUsage/);
  const stop = new AbortController();
  const checkSpace = async () => stop.abort(new Error("stopped"));
  expect(await refusal({ ...giving(all), checkSpace }, stop.signal)).toContain("stopped");

  writeFileSync(output, "precious");
  await expect(rebuildDatabase({ base, output, revision: baseRevision }, never)).rejects.toThrow("EEXIST");
  expect(readFileSync(output, "utf8")).toBe("precious");
});
