// `report --since 90d` over 10,000 saves in MinIO, in each state that their history can be in.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import pMap from "p-map";
import {
  DAY,
  ETCDWARD,
  Host,
  manifestOf,
  merge,
  putHistory,
  QUIET,
  recordOf,
  recordsOfSave,
  seed,
  startMinio,
} from "../harness/index.ts";
import { measure, median, printTable, target } from "./measuring.ts";

const SAVES = 10_000;
const KEPT = 100;
const AT_ONCE = { concurrency: 16 };

export async function benchReport(world, { runs }) {
  const store = await startMinio(world);
  const saves = Array.from({ length: SAVES }, (_, index) => ({
    atMs: Date.now() - Math.round((89 * DAY * (SAVES - index)) / SAVES),
  }));
  const rows = [];
  const hostOf = (bucket) => new Host(world, merge(QUIET, { s3: bucket.settings, retention: { keep: "all" } }));
  const time = async (what, bucket, { deletions, times = runs }) => {
    const [output, samples] = [join(world.dir, "report.json"), []];
    const command = `exec ${ETCDWARD} report --since 90d --json --config ${hostOf(bucket).configFile} >${output}`;
    for (let run = 0; run < times; run++) samples.push(await measure(world, command));
    const report = JSON.parse(readFileSync(output, "utf8"));
    if (report.snapshots.stored !== SAVES || report.deletions.length !== deletions)
      throw new Error(`the report has ${report.snapshots.stored} saves and ${report.deletions.length} deletions`);
    const [wall, cpu, peak] = ["wall", "cpu", "peakMiB"].map((field) => median(samples.map((each) => each[field])));
    const files = (await bucket.keys(".metadata/history.")).length;
    rows.push([what, files, times, wall.toFixed(2), cpu.toFixed(2), peak.toFixed(0)]);
    console.log(`${what}: ${wall.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU`);
    return wall;
  };
  /** The product's own merge, as any prune does it. */
  const mergeIn = async (bucket) => {
    const { wall } = await measure(world, `exec ${ETCDWARD} prune --config ${hostOf(bucket).configFile} >/dev/null`);
    console.log(`the prune that merged them all at once took ${wall.toFixed(0)} s`);
  };
  const record = (bucket) => pMap(saves, (save) => putHistory(bucket, recordsOfSave(save)), AT_ONCE);

  // As after 90 days of retention, with each day merged. Each deleted snapshot has left a record, and then a tombstone.
  const pruned = await store.newBucket();
  await seed(pruned, saves.slice(-KEPT));
  const deletions = saves.slice(0, -KEPT).map((save, index) => {
    const why = { snapshot: manifestOf(save).name, by: "reconciler@control", reason: "BeyondRetention" };
    return recordOf("deleted", saves[index + KEPT].atMs, { ...why, destination: "s3" });
  });
  const records = [...saves.flatMap((save) => recordsOfSave(save)), ...deletions];
  await pMap(Map.groupBy(records, ({ at }) => at.slice(0, 10)).values(), (ofDay) => putHistory(pruned, ofDay), AT_ONCE);
  await time(`Merged; ${KEPT} snapshots kept, no tombstones`, pruned, { deletions: deletions.length });
  const bury = ({ version, snapshot, cluster, at, by, reason }) =>
    pruned.put(`.metadata/${snapshot}.tombstone.json`, JSON.stringify({ version, snapshot, cluster, at, by, reason }));
  await pMap(deletions, bury, AT_ONCE);
  const usual = await time(`Merged; ${KEPT} snapshots kept, tombstones for the rest`, pruned, {
    deletions: deletions.length,
  });

  const kept = await store.newBucket();
  await seed(kept, saves);
  await time("No history: 10,000 manifests", kept, { deletions: 0, times: 1 });
  await record(kept);
  await time("Never merged; every snapshot kept", kept, { deletions: 0, times: 1 });
  await mergeIn(kept);
  const full = await time("Merged; every snapshot kept", kept, { deletions: 0 });

  printTable(["10,000 saves", "History files", "Runs", "Median s", "CPU s", "Peak MiB"], rows);
  target("report, with retention", usual, 5, " s");
  target("report, with every snapshot kept", full, 5, " s");
}
