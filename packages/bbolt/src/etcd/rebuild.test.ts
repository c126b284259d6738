// What no real etcd can be made to store on demand. test/system and test/long compare with real ones.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PageWriter } from "../file/page-writer.ts";
import { TreeWriter } from "../file/tree-writer.ts";
import { Database, readHistory, rebuildDatabase } from "../index.ts";
import { encodeRevision } from "./records.ts";

const never = new AbortController().signal;
const hex = (...bytes) => Buffer.from(bytes.flat()).toString("hex");
const text = (string) => Buffer.from(string).toString("hex");
const bucket = (entries = {}, sequence = 0) => ({ sequence, entries });
const put = (revision, lease = 0) =>
  Buffer.of(0x0a, 1, revision, 0x10, revision, 0x18, revision, 0x20, 1, ...(lease ? [0x30, lease] : []));
const record = (revision, lease) => ({
  [encodeRevision(revision).toString("hex")]: put(revision, lease).toString("hex"),
});
const lease = (id, ...fields) => ({ [hex(0, 0, 0, 0, 0, 0, 0, id)]: hex(0x08, id, 0x10, fields) });

/** Keys and values are in hex. A value may be a `bucket`. */
async function fileOf(buckets, pageSize = 4096) {
  const folder = mkdtempSync(join(tmpdir(), "bbolt-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await using pages = await PageWriter.create(join(folder, "base"), pageSize);
  const write = (entries) => {
    const tree = new TreeWriter(pages);
    for (const key of Object.keys(entries).sort()) {
      const value = entries[key];
      const stored = value.entries ? write(value.entries).finish(undefined) : Buffer.from(value, "hex");
      if (value.entries) stored.writeUInt32LE(value.sequence, 8);
      tree.add(Buffer.from(key, "hex"), stored, Boolean(value.entries));
    }
    return tree;
  };
  await pages.finish(write(buckets).finishAsPages(), never);
  return { base: join(folder, "base"), output: join(folder, "output") };
}

async function contentOf(path) {
  await using database = await Database.open(path);
  expect(await database.check(never)).toBe(database.size);
  const read = (from) =>
    Object.fromEntries(
      [...from.entries()].map((entry) => [
        entry.key.toString("hex"),
        entry.isBucket ? bucket(read(entry.bucket()), entry.read(8, 12).readUInt32LE()) : entry.read().toString("hex"),
      ]),
    );
  return read(database.root());
}

const etcdOf = (records, leases = {}) => ({
  [text("key")]: bucket(records, 7),
  [text("lease")]: bucket(leases, 8),
  [text("meta")]: bucket({ [text("storageVersion")]: text("3.6.0"), [text("confState")]: text("{}") }, 9),
});

test.each([1024, 4096, 65_536])("every other bucket is copied, on pages of %i bytes", async (pageSize) => {
  const many = (count, keyBytes, value) =>
    bucket(Object.fromEntries(Array.from({ length: count }, (_, at) => [text(`${at}`.padEnd(keyBytes, "k")), value])));
  const buckets = {
    ...etcdOf(record(2)),
    [text("a")]: bucket({ [text("empty")]: bucket({}, 1), [text("in")]: bucket({ aa: bucket({ bb: "" }, 3) }, 2) }, 4),
    [text("large")]: bucket({ aa: "ff".repeat(1_100_000), bb: "00" }),
    [text("longKeys")]: many(23, 3000, "01"),
    [text("zz")]: many(3000, 20, "02".repeat(40)),
  };
  const job = { ...(await fileOf(buckets, pageSize)), revision: 2 };
  await rebuildDatabase(job, never);
  expect(await contentOf(job.output)).toEqual(buckets);
});

test("leases get the recorded TTL, else the stored one, else 60 s, and lose a checkpoint of another moment", async () => {
  const stored = { ...lease(2, 100, 0x18, 5), ...lease(4, 101), ...lease(6, 102) };
  const files = await fileOf(etcdOf({ ...record(2, 2), ...record(3, 4) }, stored));
  async function* changes() {
    yield {
      changes: [],
      leases: [
        [1n, 11],
        [2n, -1],
        [9n, 99],
      ],
    };
    const leased = [
      [4, 1],
      [5, 3],
      [6, 7],
    ].map(([revision, id]) => ({ revision, deleted: false, bytes: put(revision, id) }));
    yield { changes: [...leased, { revision: 7, deleted: true, bytes: Buffer.of(6) }], leases: [] };
    yield {
      changes: [],
      leases: [
        [4n, 44],
        [7n, 77],
      ],
    };
  }
  const leasesAt = async (revision) => {
    const output = `${files.output}${revision}`;
    await rebuildDatabase({ ...files, output, revision, changes }, never);
    return (await contentOf(output))[text("lease")].entries;
  };
  expect(await leasesAt(7)).toEqual({
    ...lease(1, 11),
    ...lease(2, 100),
    ...lease(3, 60),
    ...lease(4, 44),
    ...lease(6, 102),
  });
  expect(await leasesAt(3)).toEqual(stored);
});

test("a revision that the snapshot jumps over is refused", async () => {
  const files = await fileOf(etcdOf({ ...record(2), ...record(3), ...record(9) }));
  const refusal = { reason: "Gap", remedy: expect.stringContaining("revision 3 ") };
  await expect(rebuildDatabase({ ...files, revision: 5 }, never)).rejects.toMatchObject(refusal);
  await expect(Array.fromAsync(readHistory(files.base, 0, never))).rejects.toMatchObject(refusal);
});

test("a failure while writing removes the file", async () => {
  const files = await fileOf(etcdOf(record(2)));
  async function* changes() {
    if (existsSync(files.output)) throw new Error("the store went away");
    yield { changes: [{ revision: 3, deleted: false, bytes: put(3) }], leases: [] };
  }
  await expect(rebuildDatabase({ ...files, revision: 3, changes }, never)).rejects.toThrow("went away");
  expect(existsSync(files.output)).toBe(false);
});
