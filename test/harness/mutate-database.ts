// node mutate-database.ts FILE SEED ROUNDS: damages FILE in seeded ways, inspects each result, and prints a tally.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import { inspectDatabase } from "@etcdward/bbolt";
import { seeded } from "./seeded.ts";

const [path, seed, rounds] = process.argv.slice(2);
const { below, pick } = seeded(Number(seed));
const original = readFileSync(path);
const pageSize = original.readUInt32LE(24);
const pageCount = Math.floor(original.length / pageSize);
const pages = Array.from({ length: pageCount }, (_, id) => id * pageSize).filter(
  (at) => original.readUInt32LE(at) === at / pageSize && original.readUInt16LE(at + 8) !== 0,
);
const branches = pages.filter((at) => original.readUInt16LE(at + 8) === 1);
const elementOf = (page) => page + 16 + 16 * below(original.readUInt16LE(page + 10));
const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
const oddWord = () => word(pick([0, 1, 0xffff, 2 ** 31, 2 ** 32 - 1, below(pageCount), below(2 ** 32)]));
const flip = (at) => [at, Buffer.of(original[at] ^ (1 << below(8)))];

const PATCHES = {
  header: () => [pick(pages) + 4 * below(4), oddWord()],
  headerBit: () => flip(pick(pages) + below(16)),
  element: () => [elementOf(pick(pages)) + 4 * below(4), oddWord()],
  elementBit: () => flip(elementOf(pick(pages)) + below(16)),
  child: () => [elementOf(pick(branches)) + 8, word(pick(pick([pages, branches])) / pageSize)],
  content: () => [pick(pages) + below(600), oddWord()],
  zeroedPage: () => [pick(pages), Buffer.alloc(pageSize)],
};

const file = openSync(path, "r+");
const outcomes = {};
let slowestMs = 0;
for (let round = 0; round < Number(rounds); round++) {
  const kind = pick([...Object.keys(PATCHES), "truncation"]);
  const undo = [];
  if (kind === "truncation") {
    const length = below(pick([100, 3 * pageSize, original.length - 32]));
    ftruncateSync(file, length);
    undo.push([length, original.length - length]);
  } else {
    for (const [at, bytes] of Array.from({ length: 1 + below(3) }, PATCHES[kind])) {
      undo.push([at, writeSync(file, bytes, 0, bytes.length, at)]);
    }
  }
  const started = performance.now();
  const outcome = await inspectDatabase(path, AbortSignal.timeout(5000)).then(
    () => "Read",
    (error) => {
      if (error.reason && !error.cause && !error.message.includes("SECRET")) return error.reason;
      throw new Error(`round ${round} of seed ${seed}, ${kind}`, { cause: error });
    },
  );
  slowestMs = Math.max(slowestMs, performance.now() - started);
  (outcomes[kind] ??= {})[outcome] = (outcomes[kind][outcome] ?? 0) + 1;
  for (const [at, length] of undo) writeSync(file, original, at, length, at);
}
closeSync(file);
const peakMiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]) / 1024;
console.log(JSON.stringify({ outcomes, slowestMs, peakMiB }));
