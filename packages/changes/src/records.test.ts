import { expect, test } from "vitest";
import { decodeRecords, digestOf, encodeBody, encodeEnd, encodeHeader } from "./records.ts";

const HEADER = { version: 1, timeline: "prod-20261226T140659-3fa2", after: 9, afterDigest: "0a0b0c0d" };
const END = { last: 11, changes: 3, hash: { revision: 10, compactRevision: -1, hash: 4_000_000_000 } };
const LEASES = new Map([
  ["-9223372036854775808", 60],
  ["9223372036854775807", 3660],
]);
const change = (revision, text, deleted = false) => ({ revision, deleted, bytes: Buffer.from(text) });
const revisionOf = (revision, ...changes) => ({ revision, earliestMs: 1e12 + revision, latestMs: 2e12, changes });
const REVISIONS = [revisionOf(10, change(10, "a put"), change(10, "key", true)), revisionOf(11, change(11, "\0"))];

const segment = ({ header = HEADER, revisions = REVISIONS, end = END } = {}) =>
  Buffer.concat([encodeHeader(header), encodeBody(revisions, LEASES), encodeEnd(end)]);

async function decode(bytes, size = bytes.length) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield Buffer.from(bytes.subarray(at, at + size));
  }
  const all = { times: [], changes: [], leases: [] };
  for await (const { header, times, changes, leases, end } of decodeRecords(chunks())) {
    all.times.push(...times);
    all.changes.push(...changes.map((each) => ({ ...each, bytes: Buffer.from(each.bytes) })));
    all.leases.push(...leases);
    Object.assign(all, { header, end });
  }
  return all;
}

test("a segment reads back the same, however it is cut into chunks", async () => {
  const bytes = segment();
  for (let size = 1; size <= bytes.length; size++)
    expect(await decode(bytes, size)).toEqual({
      header: HEADER,
      times: REVISIONS.map(({ revision, earliestMs, latestMs }) => ({ revision, earliestMs, latestMs })),
      changes: REVISIONS.flatMap(({ changes }) => changes),
      leases: [...LEASES].map(([id, ttl]) => [BigInt(id), ttl]),
      end: END,
    });
});

test("a segment may hold no revision", async () => {
  expect(await decode(segment({ revisions: [], end: { last: 9, changes: 0 } }))).toMatchObject({ changes: [] });
});

test("a segment that is cut off anywhere is refused", async () => {
  const bytes = segment();
  for (let length = 0; length < bytes.length; length++)
    await expect(decode(bytes.subarray(0, length), 7)).rejects.toThrow("ends early");
});

const [FIRST, SECOND] = REVISIONS;
const afterHeader = (...bytes) => Buffer.concat([encodeHeader(HEADER), Buffer.of(...bytes)]);

test.each([
  ["a skipped revision", segment({ revisions: [SECOND] }), "skips a revision"],
  ["a repeated revision", segment({ revisions: [FIRST, FIRST] }), "skips a revision"],
  ["a revision without changes", segment({ revisions: [revisionOf(10), SECOND] }), "skips a revision"],
  [
    "an empty last revision",
    segment({ revisions: [FIRST, revisionOf(11)], end: { last: 11, changes: 2 } }),
    "count of changes",
  ],
  ["another count", segment({ end: { ...END, changes: 4 } }), "count of changes"],
  ["another last revision", segment({ end: { ...END, last: 12 } }), "count of changes"],
  ["bytes after its end", Buffer.concat([segment(), Buffer.of(0)]), "follow its end"],
  ["an unknown record", afterHeader(9, 0, 0, 0, 0), "does not belong"],
  ["a change before any revision", afterHeader(3, 0, 0, 0, 1, 0), "does not belong"],
  ["a huge record", afterHeader(3, 255, 255, 255, 255), "larger than any"],
  ["no header", encodeEnd(END), "header"],
  ["a later version", segment({ header: { ...HEADER, version: 2 } }), "header"],
])("a segment with %s is refused", async (_, bytes, message) => {
  await expect(decode(bytes)).rejects.toThrow(message);
});

test("a digest tells the kind, the order and the borders of changes apart", () => {
  const [a, b] = [change(1, "a"), change(1, "b")];
  const digests = [[a, b], [b, a], [change(1, "ab")], [a, change(1, "b", true)]].map(digestOf);
  expect(new Set(digests).size).toBe(4);
});
