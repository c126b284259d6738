import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { BUNDLE, CONTRACTS, LAUNCHER, ROOT } from "./bundle.ts";
import { writeDeclarations } from "./declarations.ts";

await rm(`${ROOT}/dist`, { recursive: true, force: true });
await Promise.all([build(BUNDLE), build(CONTRACTS), writeDeclarations(`${ROOT}/dist/contracts`)]);
// Last, since scripts/setup and the image take this file as the sign of a finished build.
await build(LAUNCHER);
