// The main job: nodes save at once into a store whose listings lag, while passes run without a break.
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { BUNDLE } from "../../scripts/bundle.ts";
import {
  hideFromListings,
  restoreWithStockTools,
  startEtcd,
  startMinio,
  startS3Proxy,
  startSystem,
  until,
} from "../harness/index.ts";
import { sharedServers, testWorld } from "../harness/vitest.ts";

const servers = sharedServers({ store: startMinio, members: (world) => startEtcd(world, { size: 3 }) });

/** Returns the first record or object that went missing, if any did. */
async function saveInRounds(world, { rounds, grace, command = undefined }) {
  const bucket = await servers.store.newBucket();
  const proxy = await startS3Proxy(world, servers.store);
  const s3 = { ...bucket.settings, endpoint: proxy.endpoint, folder: "prod" };
  const system = await startSystem(world, {
    etcd: servers.members,
    command,
    settings: { s3, reconcile: { interval: "50ms", grace } },
  });
  const passes = () =>
    proxy.calls.filter((call) => call.isListing && call.query.get("prefix") === "prod/.metadata/").length;
  const saved = [];
  for (let round = 1; round <= rounds; round++) {
    // Listings lag by two whole rounds, however long those take.
    const visible = saved.slice(0, -3);
    proxy.fault = hideFromListings((key) => !visible.some((name) => key.includes(name)));
    const { code, results } = await system.operator.run("save");
    expect({ code, outcomes: results.map(({ outcome }) => outcome) }).toEqual({
      code: 0,
      outcomes: ["stored", "stored", "stored"],
    });
    saved.push(...results.map(({ snapshot }) => snapshot));

    const [atOnce, before] = [await system.stored(), passes()];
    await until("two more passes", () => passes() >= before + 3);
    const [later, objects] = [await system.stored(), await bucket.snapshots("prod/")];
    for (const name of saved) {
      if (!objects.includes(name)) return { lost: `Kept: round ${round} lost the object ${name}` };
      if (!atOnce.includes(name) || !later.includes(name))
        return { lost: `Listed: round ${round} lost the record of ${name}` };
    }
  }
  return { system, bucket, proxy, saved };
}

test("Listed and Kept: three nodes save at once for 20 rounds, and nothing is lost", async () => {
  const world = testWorld();
  // So short a grace that some records are saved by it, and the others by the direct lookup.
  const { lost, system, bucket, proxy, saved } = await saveInRounds(world, { rounds: 20, grace: "300ms" });
  expect(lost).toBeUndefined();
  expect(new Set(saved).size).toBe(60);
  expect(proxy.calls.filter(({ method }) => method === "DELETE")).toEqual([]);
  expect(await system.operator.events("snapshot.missing")).toEqual([]);
  expect((await system.operator.run("reconcile")).kept.map(({ reason }) => reason)).toContain("FoundByLookup");

  proxy.fault = () => undefined;
  expect(await system.operator.run("reconcile")).toMatchObject({ code: 0, added: [], dropped: [], kept: [] });
  const { snapshots } = await system.operator.run("list");
  expect(snapshots.map(({ name }) => name).sort()).toEqual(await bucket.snapshots("prod/"));
  expect([...Map.groupBy(snapshots, ({ restorePoint }) => restorePoint).values()].map((point) => point.length)).toEqual(
    Array(20).fill(3),
  );
  for (const { name, revision } of snapshots.slice(-3)) {
    expect(await restoreWithStockTools(world, await bucket.download(`prod/${name}`))).toMatchObject({ revision });
  }
}, 600_000);

test("the same check fails once the grace rule and the direct lookup are taken out", async () => {
  const world = testWorld();
  const outdir = world.folder("mutant");
  const contents = `
    export const planUnlisted = (records) => records.map(({ name }) => ({ kind: "lookUp", name }));
    export const afterLookup = () => ({ kind: "drop" });`;
  const mutation = {
    name: "mutation",
    setup: (bundler) => bundler.onLoad({ filter: /policy\/src\/backup\/reconciliation\.ts$/ }, () => ({ contents })),
  };
  await build({ ...BUNDLE, outdir, outExtension: { ".js": ".mjs" }, plugins: [...BUNDLE.plugins, mutation] });
  const { lost } = await saveInRounds(world, {
    rounds: 20,
    grace: "1m",
    command: ["node", join(outdir, "main.mjs")],
  });
  expect(lost).toMatch(/^Listed: round 1 lost the record/);
});
