import { createHash } from "node:crypto";

/** Random choices that are the same on every run with the same seed. */
export function seeded(seed) {
  let draws = 0;
  const below = (limit) =>
    Math.floor((createHash("sha256").update(`${seed}/${draws++}`).digest().readUInt32LE() / 2 ** 32) * limit);
  return { below, pick: (choices) => choices[below(choices.length)] };
}
