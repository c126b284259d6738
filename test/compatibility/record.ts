// Records what the release offers, into a folder that does not hold it yet.
//   node test/compatibility/record.ts FOLDER
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { releaseCommand, World } from "../harness/index.ts";
import { KINDS, tour } from "./tour.ts";

const [folder] = process.argv.slice(2);
const fileOf = (kind) => join(folder, `${kind}.json`);
if (!folder || KINDS.map(fileOf).some(existsSync)) {
  console.error("usage: node test/compatibility/record.ts FOLDER, where FOLDER holds no earlier record");
  process.exit(2);
}

await using world = new World();
const found = await tour(world, await releaseCommand());
mkdirSync(folder, { recursive: true });
for (const kind of KINDS) writeFileSync(fileOf(kind), `${JSON.stringify(found[kind], null, 2)}\n`);
