import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  formatDuration,
  fromToken,
  Manifest,
  parseDocument,
  parseDuration,
  parseSize,
  secondsInName,
  toToken,
} from "./index.ts";

test("any name becomes one subject token, and comes back", () => {
  const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (name) => {
    expect(toToken(name)).toMatch(/^[\w-]+$/);
    expect(fromToken(toToken(name))).toBe(name);
  });
  return fc.assert(property, { seed: 1 });
});

test.each([
  ["scheduled-cp-1-1798200000.zst", 1_798_200_000],
  ["etcd-snapshot-ip-10.0.0.1-1730308816", 1_730_308_816],
  ["a-b-1798200000.zip.age", 1_798_200_000],
  ["notes.txt", undefined],
  ["report-2026", undefined],
  ["a-b-1798200000.part", undefined],
  [".hidden-1798200000", undefined],
  ["../a-1798200000", undefined],
])("the time in the name %s is %s", (name, seconds) => expect(secondsInName(name)).toBe(seconds));

test.each([
  ["90s", 90_000],
  ["1h30m", 5_400_000],
  ["1.5h", 5_400_000],
  ["30d", 2_592_000_000],
  ["250ms", 250],
  ["0", 0],
  ["60", undefined],
  ["-1s", undefined],
  ["1y", undefined],
  ["", undefined],
])("the duration %j is %s ms", (text, ms) => expect(parseDuration(text)).toBe(ms));

test.each([
  [5_400_000, "1h30m"],
  [3_601_000, "1h"],
  [90_000_000, "1d1h"],
  [999, "999ms"],
])("%d ms reads %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  ["100MiB", 104_857_600],
  ["1Gi", 2 ** 30],
  ["1 GB", 1e9],
  ["512", 512],
  ["1.5k", 1500],
  ["many", undefined],
  ["-1", undefined],
])("the size %j is %s bytes", (text, bytes) => expect(parseSize(text)).toBe(bytes));

test("an unknown version is refused by name, and broken JSON is not quoted", () => {
  expect(() => parseDocument(Manifest, '{"version":2}', "it")).toThrow(
    "it has format version 2; this release reads version 1",
  );
  expect(() => parseDocument(Manifest, "s3cret", "it")).toThrow(/^it is malformed: it is not JSON$/);
});
