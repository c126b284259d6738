import { expect, test } from "vitest";
import { Pacer } from "../file/pacer.ts";
import { LiveKeys } from "./live-keys.ts";

// Among 150,000 keys, about ten pairs share the table's 30-bit hash.
test("it agrees with a Map through growth, deletion and reuse, also where hashes collide", async () => {
  const [live, model, pacer] = [new LiveKeys(), new Map(), new Pacer(new AbortController().signal)];
  let state = 1;
  for (let position = 1; position <= 400_000; position++) {
    state = (state * 48_271) % 2_147_483_647;
    const name = position === 9 ? "" : `/registry/${String(state % 300_000).padStart(6, "0")}`;
    const lease = position % 1000 === 1 ? BigInt((position % 7) - 3) : 0n;
    if (position % 5 === 0) {
      live.delete(Buffer.from(name));
      model.delete(name);
    } else {
      live.put(Buffer.from(name), position, lease);
      model.set(name, position);
    }
  }
  expect(model.size).toBeGreaterThan(150_000);
  expect((await live.positions(pacer)).join() === Float64Array.from(model.values()).sort().join()).toBe(true);
  expect([...(await live.leases(pacer))].map((id) => BigInt.asIntN(64, id))).toEqual([1n, 2n, 3n, -3n, -2n, -1n]);
});
