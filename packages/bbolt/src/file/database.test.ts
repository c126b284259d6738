import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { takeCensus } from "../etcd/census.ts";
import { Database, inspectDatabase } from "../index.ts";
import { PrefixTally } from "../etcd/prefixes.ts";

const never = new AbortController().signal;
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const bucketAt = (id) => ({ bucket: words(id, 0, 0, 0) });
const inlineBucket = (entries) => ({ bucket: Buffer.concat([words(0, 0, 0, 0), treePage(0, entries)]) });

/** An entry is a key with a child's page id, a nested bucket or a value. */
function treePage(id, entries) {
  const isBranch = typeof entries[0]?.[1] === "number";
  const [table, data] = [[], []];
  for (const [index, [name, content]] of entries.entries()) {
    const [key, value] = [Buffer.from(name), Buffer.from(isBranch ? "" : (content.bucket ?? content))];
    const offset = 16 * (entries.length - index) + Buffer.concat(data).length;
    const flags = content.bucket ? 1 : 0;
    table.push(isBranch ? words(offset, key.length, content, 0) : words(flags, offset, key.length, value.length));
    data.push(key, value);
  }
  return Buffer.concat([words(id, 0, (isBranch ? 1 : 2) | (entries.length << 16), 0), ...table, ...data]);
}

/** The pages get the ids 2, 3 and so on, and the first is the root. */
function fileOf(pages, { pageSize = 4096, alter = (bytes) => bytes } = {}) {
  const bytes = Buffer.alloc((pages.length + 2) * pageSize);
  for (const id of [0, 1]) {
    const meta = words(0xed0cdaed, 2, pageSize, 0, 2, 0, 0, 0, -1, -1, pages.length + 2, 0, id, 0);
    const sum = meta.reduce((hash, byte) => (hash ^ BigInt(byte)) * 0x100000001b3n, 0xcbf29ce484222325n);
    Buffer.concat([words(id, 0, 4, 0), meta]).copy(bytes, id * pageSize);
    bytes.writeBigUInt64LE(BigInt.asUintN(64, sum), id * pageSize + 72);
  }
  pages.forEach((entries, index) => treePage(index + 2, entries).copy(bytes, (index + 2) * pageSize));
  const folder = mkdtempSync(join(tmpdir(), "bbolt-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "db"), alter(bytes));
  return join(folder, "db");
}

const leaf = (keys) => keys.split("").map((key) => [key, key.toUpperCase()]);
const branch = (children) => Object.entries(children);
const under = (...pages) => [[["top", bucketAt(3)]], ...pages];
const TREE = under(branch({ b: 4, h: 5 }), leaf("bdf"), [...leaf("hj"), ["n", inlineBucket(leaf("x"))]]);

test.each([1024, 4096, 65_536])("seeks, gets and nests on pages of %i bytes, the first one torn", async (pageSize) => {
  await using database = await Database.open(fileOf(TREE, { pageSize, alter: (bytes) => bytes.fill(0, 0, 80) }));
  expect(await database.check(never)).toBe(6 * pageSize);
  const top = database.root().bucket("top");
  const keys = (walk) => [...top.entries(walk)].map(({ key }) => key.toString());
  const all = "bdfhjn".split("");
  for (const letter of "abcdefghijklmno") {
    const from = Buffer.from(letter);
    expect(keys({ from })).toEqual(all.filter((key) => key >= letter));
    expect(keys({ from, reverse: true })).toEqual(all.filter((key) => key <= letter).reverse());
    expect(top.get(letter) !== undefined).toBe(all.includes(letter));
  }
  expect(top.bucket("n").get("x").read().toString()).toBe("X");
});

test.each([
  { when: "a branch is its own child", pages: under(branch({ a: 3 })), says: "used twice" },
  { when: "a bucket holds the root", pages: under([["a", bucketAt(2)]]), says: "used twice" },
  { when: "a child is past the end", pages: under(branch({ a: 9 })), says: "outside" },
  { when: "keys are unsorted", pages: under(leaf("acb")), says: "out of order" },
  { when: "a key belongs to a sibling", pages: under(branch({ a: 4, c: 5 }), leaf("ad"), leaf("c")), says: "order" },
  { when: "a leaf has lost its keys", pages: under(branch({ a: 4 }), []), says: "empty" },
  {
    when: "the tree is too deep",
    pages: under(...Array.from({ length: 40 }, (_, level) => branch({ a: level + 4 })), leaf("a")),
    says: "levels deep",
  },
  {
    when: "both checksums fail",
    pages: TREE,
    alter: (bytes) => bytes.fill(9, 64, 65).fill(9, 4160, 4161),
    says: "meta",
  },
  { when: "it is cut short", pages: TREE, alter: (bytes) => bytes.subarray(0, -1), says: "cut short" },
])("the file is damaged when $when", async ({ pages, alter, says }) => {
  const damage = { reason: "Damaged", message: expect.stringContaining(says) };
  await expect(inspectDatabase(fileOf(pages, { alter }), never)).rejects.toMatchObject(damage);
});

test("text, an empty file, a folder and another program's bbolt file are no snapshots", async () => {
  const texts = ["", "text\n".repeat(9000)].map((text) => fileOf([], { alter: () => text }));
  for (const path of [...texts, tmpdir(), fileOf(TREE)]) {
    await expect(inspectDatabase(path, never)).rejects.toMatchObject({ reason: "NotASnapshot" });
  }
});

test("a check stops when its signal is aborted", async () => {
  await using database = await Database.open(fileOf(TREE));
  const stop = new AbortController();
  const checking = database.check(stop.signal);
  stop.abort(new Error("stopped"));
  await expect(checking).rejects.toThrow("stopped");
});

test("keys too many for one pass are counted in several", async () => {
  const records = Array.from({ length: 120 }, (_, index) => {
    const [revision, key] = [index + 2, 65 + (index % 50)];
    const stored = Buffer.of(0, 0, 0, 0, 0, 0, 0, revision, 95, 0, 0, 0, 0, 0, 0, 0, 0);
    if (index >= 110) return [Buffer.of(...stored, 116), Buffer.of(0x0a, 1, key)];
    return [stored, Buffer.of(0x0a, 1, key, 0x10, 2, 0x18, revision, 0x20, 1, 0x2a, 2, 0, 0)];
  });
  await using database = await Database.open(fileOf([[["key", bucketAt(3)]], records], { pageSize: 8192 }));
  for (const keysPerPass of [1000, 7]) {
    expect(await takeCensus(database, never, keysPerPass)).toMatchObject({
      keys: 40,
      liveBytes: 120,
    });
  }
});

test("the largest prefix is found among very many, and is safe to print", () => {
  const tally = new PrefixTally();
  for (let index = 0; index < 30_000; index++) {
    tally.add(`flat-${index}`, 10);
    tally.add(`/\u001b[2J/${index}`, 1);
  }
  expect(tally.largest()).toHaveLength(20);
  expect(tally.largest()[0]).toEqual({ prefix: "/\\x1b[2J/", keys: 30_000, bytes: 30_000 });
});
