import { cp, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { BUNDLE, CONTRACTS, LAUNCHER, ROOT } from "./bundle.ts";
import { writeDeclarations } from "./declarations.ts";
import { licencesOf } from "./licences.ts";

await rm(`${ROOT}/dist`, { recursive: true, force: true });
const [{ metafile }] = await Promise.all([
  build({ ...BUNDLE, metafile: true }),
  build(CONTRACTS),
  writeDeclarations(`${ROOT}/dist/contracts`),
]);
await writeFile(`${ROOT}/dist/THIRD-PARTY-LICENCES.txt`, licencesOf(Object.keys(metafile.inputs)));
await cp(`${ROOT}/packages/objects/node_modules/etcd3/proto`, `${ROOT}/dist/proto`, { recursive: true });
// Last, since scripts/setup and the image take this file as the sign of a finished build.
await build(LAUNCHER);
