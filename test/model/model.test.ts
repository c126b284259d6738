import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MemoryStore } from "../harness/memory-store.ts";
import { storeContract } from "../harness/store-contract.ts";
import { testWorld } from "../harness/vitest.ts";
import { edited, SABOTAGES, urlOf } from "./sabotages.ts";
import { planSequence } from "./steps.ts";

const model = (...args) => testWorld().run("node", [join(import.meta.dirname, "main.ts"), ...args]);

describe("the store in memory", () => storeContract(async () => new MemoryStore()));

test("Kept, Listed and Honest hold after each step of 400 random sequences", async () => {
  const { code, stdout, stderr } = await model("--seed=1", "--sequences=400");
  expect(code, stdout + stderr).toBe(0);
  // The promises would hold as well if the steps met nothing.
  for (const met of [
    "save: partly-stored",
    "prune: a copy went",
    "prune: kept Pinned",
    "prune: kept FormerLineage",
    "delete: failed AccessDenied",
    "delete: refused PinsUnknown",
    "verify: damaged",
    "copy: copied Mended",
  ])
    expect(stdout).toContain(met);
});

test("a failure gives its seed, and the fewest steps as a command that breaks the same promise", async () => {
  const found = await model("--seed=7", "--sabotage=partly-is-stored");
  expect(found).toMatchObject({ code: 1, stdout: expect.stringMatching(/^BROKEN Honest, in sequence \d+ of seed 7/) });
  const [, steps] = /scripts\/model --sabotage partly-is-stored --replay '(.*)'/.exec(found.stdout);
  expect(JSON.parse(steps)).toMatchObject([{ do: "outage" }, { do: "save" }]);
  expect(await model("--sabotage=partly-is-stored", `--replay=${steps}`)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("BROKEN Honest: save is stored, with 2 copies"),
  });
});

test("after a wipe and with a slow clock, old snapshots that arrive late do not push out the newest", async () => {
  const steps = [
    { do: "save", writes: 5 },
    { do: "save", writes: 0 },
    { do: "etcd", how: "wiped" },
    { do: "move", place: "offsite" },
    { do: "prune", host: "node" },
    { do: "save", writes: 1 },
    { do: "skew", host: "node", ms: -259200000 },
    { do: "save", writes: 40 },
    { do: "delete", host: "other", snapshot: 1 },
    { do: "upload" },
    { do: "prune", host: "other" },
  ];
  expect(await model(`--replay=${JSON.stringify(steps)}`)).toMatchObject({ code: 0 });
});

test("the seed alone decides a sequence", () => {
  expect(planSequence("1", 5)).toEqual(planSequence("1", 5));
  expect(planSequence("2", 5)).not.toEqual(planSequence("1", 5));
});

// test/long/model.test.ts runs them.
test("each sabotage still fits the source", () => {
  for (const edit of Object.values(SABOTAGES).flatMap(({ edits }) => edits))
    expect(() => edited(readFileSync(urlOf(edit[0]), "utf8"), edit)).not.toThrow();
});
