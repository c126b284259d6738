// The exit codes, JSON output, metrics and routes of the release must all still be there. More may be added.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { breaches } from "../compatibility/facts.ts";
import { KINDS, tour } from "../compatibility/tour.ts";
import { ETCDWARD, ROOT, World } from "../harness/index.ts";

const frozen = (name) => JSON.parse(readFileSync(join(ROOT, "test/samples/v1", `${name}.json`), "utf8"));

let present;
beforeAll(async () => {
  await using world = new World();
  present = await tour(world, [ETCDWARD]);
}, 600_000);

test.each(KINDS)("the frozen %s are all still offered", (kind) => {
  expect(Object.keys(frozen(kind)).length).toBeGreaterThan(0);
  expect(breaches(frozen(kind), present[kind])).toEqual([]);
});

test("every command of the release has a frozen exit code", () => {
  const covered = Object.keys(frozen("exit-codes")).map((situation) => situation.split(/[ ,]/)[0]);
  expect(frozen("surface").commands.filter((command) => !covered.includes(command))).toEqual([]);
});
