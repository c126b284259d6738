import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { Leases } from "./leases.ts";

test("a segment waits for its own leases' TTLs, also through an election", async () => {
  let failures = 2;
  using leases = new Leases(async (id) => {
    if (id === "1" && failures-- > 0) throw new Error("no leader");
    return id === "2" ? undefined : 100 * Number(id);
  });
  for (const id of ["1", "2", "1"]) leases.use(id);
  const first = leases.forSegment(60_000);
  leases.use("3");
  expect(await first).toEqual(new Map([["1", 100]]));
  expect(await leases.forSegment(60_000)).toEqual(new Map([["3", 300]]));
});

test("a TTL that comes too late goes into the next segment", async () => {
  const answer = Promise.withResolvers();
  using leases = new Leases(() => answer.promise);
  leases.use("1");
  expect(await leases.forSegment(1)).toEqual(new Map());
  answer.resolve(100);
  expect(await leases.forSegment(60_000)).toEqual(new Map([["1", 100]]));
});

test("an id that is granted again has its new TTL, and one that has gone keeps its last", async () => {
  const answers = [100, 200, undefined];
  using leases = new Leases(async () => answers.shift());
  for (const ttl of [100, 200, 200]) {
    leases.use("1");
    expect(await leases.forSegment(60_000)).toEqual(new Map([["1", ttl]]));
  }
});

test("many leases are asked for a few at a time", async () => {
  let [open, most] = [0, 0];
  using leases = new Leases(async () => {
    most = Math.max(most, ++open);
    await pause(1);
    open--;
    return 100;
  });
  for (let id = 1; id <= 200; id++) leases.use(`${id}`);
  expect([(await leases.forSegment(60_000)).size, most]).toEqual([200, 16]);
});
