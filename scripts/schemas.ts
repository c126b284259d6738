// Writes schemas/ from the zod schemas of packages/contracts. A test fails when the two have drifted apart.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { describeContracts } from "../packages/contracts/src/documents.ts";

const folder = join(import.meta.dirname, "../schemas");
rmSync(folder, { recursive: true, force: true });
for (const [name, document] of describeContracts(manifest.version)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), `${JSON.stringify(document, null, 2)}\n`);
}
