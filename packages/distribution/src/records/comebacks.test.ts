import { expect, test } from "vitest";
import { Comebacks } from "./comebacks.ts";

const [ONE, NONE] = [new Set(["a"]), new Set()];

test("a record that is deleted again and again waits twice as many sweeps each time, and never comes back between", () => {
  const comebacks = new Comebacks();
  const rounds = Array.from({ length: 10 }, () => {
    comebacks.created("a");
    const { resting, contested } = comebacks.observe(ONE, NONE, false);
    expect(resting).toEqual(ONE);
    let sweeps = 1;
    while (comebacks.observe(ONE, NONE, true).resting.has("a")) sweeps++;
    return [sweeps, contested.length];
  });
  expect(rounds).toEqual([[1, 0], ...[2, 4, 8, 16, 32, 64, 128, 128, 128].map((sweeps) => [sweeps, 1])]);
});

test("a record that never existed, or that the mirror removed itself, does not wait", () => {
  const comebacks = new Comebacks();
  expect(comebacks.observe(ONE, NONE, false).resting).toEqual(NONE);
  comebacks.created("a");
  comebacks.removed("a");
  expect(comebacks.observe(ONE, NONE, false).resting).toEqual(NONE);
});
