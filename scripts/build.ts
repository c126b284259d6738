import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { BUNDLE } from "./bundle.ts";

await rm(`${BUNDLE.absWorkingDir}/${BUNDLE.outdir}`, { recursive: true, force: true });
await build(BUNDLE);
