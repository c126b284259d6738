// Builds dist in a fresh clone, with only Node and npm at hand.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
const run = (program, ...args) => execFileSync(program, args, { stdio: ["ignore", 2, 2] });
run("npx", "--yes", packageManager, "install", "--frozen-lockfile", "--ignore-scripts");
run(process.execPath, "scripts/build.ts");
