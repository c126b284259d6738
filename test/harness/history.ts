// Made-up snapshots, for situations that would take days to arise.
import { hash } from "node:crypto";
import { plainCopy } from "@etcdward/contracts";
import pMap from "p-map";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const CONTENT = "snapshot";

export function manifestOf({
  atMs,
  node = "cp-1",
  series = "scheduled",
  cluster = "test",
  point = `${series}@${atMs}`,
  ...etcd
}) {
  const [createdAt, sha256] = [new Date(atMs).toISOString(), "0".repeat(64)];
  return {
    version: 1,
    name: `${series}-${node}-${Math.floor(atMs / 1000)}.zst`,
    cluster,
    node,
    series,
    restorePoint: point,
    createdAt,
    finishedAt: createdAt,
    size: CONTENT.length,
    sha256,
    compression: "zstd",
    encrypted: false,
    database: { size: 544, sha256 },
    etcd: {
      version: "3.5.16",
      clusterId: "c1",
      memberId: "a1",
      revision: Math.floor(atMs / 1000),
      quorum: true,
      alarms: [],
      ...etcd,
    },
  };
}

/** The same snapshot as a survey of the bucket would find it. */
export function copyAt(facts) {
  const manifest = manifestOf(facts);
  const { name, size, createdAt: storedAt } = manifest;
  return plainCopy({ name, holder: null, location: `s3://backups/${name}`, size, storedAt, manifest });
}

/** Stores each snapshot as an agent would, and returns the names in the order given. */
export function seed(bucket, snapshots, prefix = "") {
  const store = async (manifest) => {
    await bucket.put(`${prefix}.metadata/${manifest.name}.manifest.json`, JSON.stringify(manifest));
    await bucket.put(prefix + manifest.name, CONTENT);
    return manifest.name;
  };
  return pMap(snapshots.map(manifestOf), store, { concurrency: 16 });
}

/** One restore point a day for `days` days, the last an hour ago, oldest first. */
export function daily(days, nodes = ["cp-1"], fields = {}) {
  const lastMs = Date.now() - HOUR;
  return Array.from({ length: days }, (_, day) =>
    nodes.map((node) => ({ atMs: lastMs - (days - 1 - day) * DAY, node, ...fields })),
  ).flat();
}

/** The environment of a process whose clock is off by so much. */
export function shiftedClock(offsetMs) {
  const source = `const Real = Date; globalThis.Date = new Proxy(Real, {
    construct: (_, args, target) => Reflect.construct(Real, args.length ? args : [Real.now() + ${offsetMs}], target),
    get: (_, key) => (key === "now" ? () => Real.now() + ${offsetMs} : Real[key]) });`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(source)}` };
}

/** A history record, as docs/formats.md describes one. */
export const recordOf = (kind, atMs, fields) => ({
  version: 1,
  at: new Date(atMs).toISOString(),
  cluster: "test",
  kind,
  ...fields,
});

/** The records of a save that reached a destination. */
export function recordsOfSave(facts, more = {}) {
  const { name: snapshot, node, restorePoint, size, encrypted, etcd } = manifestOf(facts);
  const taken = { snapshot, node, restorePoint, size, revision: etcd.revision, encrypted, ...more };
  return [recordOf("saved", facts.atMs, taken), recordOf("stored", facts.atMs, { ...taken, destination: "s3" })];
}

/** Stores records of one cluster and day as one file, and returns its key. */
export async function putHistory(bucket, records) {
  const text = records
    .map((record) => `${JSON.stringify(record)}\n`)
    .sort()
    .join("");
  const [{ cluster, at }] = records;
  const [tag, count] = [hash("sha256", cluster).slice(0, 12), String(records.length).padStart(6, "0")];
  const key = `.metadata/history.${tag}.${at.slice(0, 10)}.${count}.${hash("sha256", text).slice(0, 32)}.jsonl`;
  await bucket.put(key, text);
  return key;
}
