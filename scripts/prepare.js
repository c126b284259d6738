// npm's `prepare`: builds dist with only Node and npm at hand. Plain JavaScript, since npm may run on an older Node.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const { env } = process;
const { name, packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
const inNpmsClone = basename(process.cwd()).startsWith("git-clone");

function installWorkspace() {
  // Inherited from `npm install -g`, these would make npx and pnpm install globally too.
  const inherited = /^npm_config_(global|prefix|location)$/i;
  execFileSync("npx", ["--yes", packageManager, "install", "--frozen-lockfile", "--ignore-scripts"], {
    env: Object.fromEntries(Object.entries(env).filter(([key]) => !inherited.test(key))),
    // Standard output belongs to `npm pack`, which prints the tarball's name there.
    stdio: ["ignore", 2, 2],
  });
}

async function build() {
  const { buildSync } = await import("esbuild");
  const { outputFiles } = buildSync({
    entryPoints: ["scripts/build.ts"],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    define: { "import.meta.dirname": JSON.stringify(join(process.cwd(), "scripts")) },
    write: false,
  });
  execFileSync(process.execPath, ["--input-type=module"], { input: outputFiles[0].text, stdio: ["pipe", 2, 2] });
}

/**
 * For a git URL, npm runs a second `npm install` in a temporary clone, which inherits -g and so replaces the package's
 * global folder with a link to the clone. npm would unpack through that link and then delete the clone.
 */
function restoreGlobalFolder() {
  const folder = join(env.npm_config_global_prefix ?? "", "lib/node_modules", name);
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(".")) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

// That second npm runs this script too, and still needs its link. The first runs it again before it packs.
if (!(inNpmsClone && env._PACOTE_NO_PREPARE_)) {
  if (!existsSync("packages/contracts/node_modules")) installWorkspace();
  await build();
  if (inNpmsClone) restoreGlobalFolder();
}
