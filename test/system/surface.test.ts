// What a release offered must exist in every later one. New names may be added freely.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { publicSurface } from "../harness/surface.ts";

const frozen = JSON.parse(readFileSync(new URL("../samples/v1/surface.json", import.meta.url), "utf8"));

test.each(Object.entries(publicSurface()))("the frozen %s all still exist", (kind, present) => {
  expect(frozen[kind].length).toBeGreaterThan(0);
  expect(frozen[kind].filter((name) => !present.includes(name))).toEqual([]);
});
