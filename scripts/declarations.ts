// Type declarations for the bundled contracts. They come with zod's, as the bundle comes with its code.
import { execFile } from "node:child_process";
import { cp, readdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./bundle.ts";

export async function writeDeclarations(folder: string) {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const project = join(ROOT, "packages/contracts/tsconfig.declarations.json");
  await promisify(execFile)(process.execPath, [tsc, "--project", project, "--outDir", folder]);
  for (const name of await readdir(folder)) {
    if (!name.endsWith(".d.ts")) continue;
    const text = await readFile(join(folder, name), "utf8");
    const standalone = text
      .replaceAll(/(from |import\()"(\.\/[\w-]+)\.ts"/g, '$1"$2.js"')
      .replaceAll(/(from |import\()"zod(\/[\w/]+)?"/g, '$1"./zod$2/index.js"');
    await writeFile(join(folder, name), standalone);
  }
  await cp(await realpath(join(ROOT, "packages/contracts/node_modules/zod")), join(folder, "zod"), {
    recursive: true,
    filter: async (path) =>
      /(\.d\.ts|LICENSE)$/.test(path) ||
      (!["src", "v3", "mini", "v4-mini"].includes(basename(path)) && (await stat(path)).isDirectory()),
  });
}
