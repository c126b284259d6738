import { expect, test } from "vitest";
import { jsonPieces } from "./json.ts";

test.each([
  [0, 1],
  [500, 1],
  [501, 3],
  [1500, 4],
])("a list of %i comes in %i pieces, which make up the usual text", (length, count) => {
  const value = { first: null, list: Array.from({ length }, (_, n) => (n % 2 ? { n, in: ["a\n"] } : n)), last: [1] };
  const pieces = [...jsonPieces(value)];
  expect([pieces.length, pieces.join("")]).toEqual([count, `${JSON.stringify(value, null, 2)}\n`]);
});
