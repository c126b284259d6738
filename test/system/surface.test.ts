// What a release offered must exist in every later one. New names may be added freely.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { publicSurface } from "../harness/surface.ts";

const records = ["surface.json", "surface-2.json"].map((file) =>
  JSON.parse(readFileSync(new URL(`../samples/v1/${file}`, import.meta.url), "utf8")),
);

test.each(Object.entries(publicSurface()))("the frozen %s all still exist", (kind, present) => {
  const frozen = records.flatMap((record) => record[kind] ?? []);
  expect(frozen.length).toBeGreaterThan(0);
  expect(frozen.filter((name) => !present.includes(name))).toEqual([]);
});
