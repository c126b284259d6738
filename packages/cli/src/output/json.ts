import { randomUUID } from "node:crypto";

const ITEMS_PER_PIECE = 500;

/** Indented JSON in pieces, so that a long list never stands in memory as one text. */
export function* jsonPieces(value: object): Generator<string> {
  const fields = Array.isArray(value) ? [] : Object.entries(value);
  const long = fields.find(([, each]) => Array.isArray(each) && each.length > ITEMS_PER_PIECE);
  if (!long) return yield `${JSON.stringify(value, null, 2)}\n`;
  const [[name, items], mark] = [long as [string, unknown[]], randomUUID()];
  const [before = "", after = ""] = JSON.stringify({ ...value, [name]: [mark] }, null, 2).split(`"${mark}"`);
  for (let at = 0; at < items.length; at += ITEMS_PER_PIECE) {
    // Nested, to be as deeply indented as in its place.
    const nested = JSON.stringify([items.slice(at, at + ITEMS_PER_PIECE)], null, 2);
    yield (at === 0 ? before : ",\n    ") + nested.slice("[\n  [\n    ".length, -"\n  ]\n]".length);
  }
  yield `${after}\n`;
}
