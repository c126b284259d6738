// node rounds.ts READER SEED ROUNDS FOLDER: prints each round's outcome on a line, and then the peak of memory.
import { writeSync } from "node:fs";
import { seeded } from "../harness/seeded.ts";
import { READERS } from "./readers.ts";

const [name, seed, rounds, folder] = process.argv.slice(2);
const { below, pick } = seeded(`${name} ${seed}`);
const { inputs, read } = READERS[name];

/** Mostly where formats keep their structure: at either end, and at the start of a page or block. */
const somewhereIn = ({ length }) =>
  Math.abs(pick([below(length), below(600), length - 1 - below(200), 4096 * below(length / 4096) + below(200)])) %
  (length || 1);
const splice = (bytes, at, count, ...put) => Buffer.concat([bytes.subarray(0, at), ...put, bytes.subarray(at + count)]);

const MUTATIONS = [
  (bytes, at) => splice(bytes, at, 1, Buffer.of(bytes[at] ^ (1 << below(8)))),
  (bytes, at) => splice(bytes, at, 1, Buffer.of(below(256))),
  (bytes, at, count = pick([1, 2, 4, 8])) => splice(bytes, at, count, Buffer.alloc(count, pick([0, 0x7f, 0x80, 0xff]))),
  (bytes, at, from = somewhereIn(bytes)) => splice(bytes, at, 16, bytes.subarray(from, from + 16)),
  (bytes, at) => splice(bytes, at, 0, bytes.subarray(at, at + 1 + below(64))),
  (bytes, at) => splice(bytes, at, pick([1 + below(64), bytes.length])),
];

const wholes = [];
for (const bytes of inputs()) wholes.push({ bytes, digest: await read(bytes, folder) });
for (let round = 0; round < Number(rounds); round++) {
  let { bytes, digest } = pick(wholes);
  for (let count = pick([1, 1, 2, 4]); count > 0; count--) bytes = pick(MUTATIONS)(bytes, somewhereIn(bytes));
  const outcome = await Promise.try(read, bytes, folder).then(
    (found) => (found === digest ? "read" : "FAULT: it gave other bytes"),
    (error) =>
      error.reason && error.reason !== "Internal" && error.remedy ? "refused" : `FAULT: ${JSON.stringify(error.stack)}`,
  );
  writeSync(1, `${outcome}\n`);
}
writeSync(1, `${Math.round(process.resourceUsage().maxRSS / 1024)}\n`);
