// The licences of the packages whose code is bundled into dist/.
import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./bundle.ts";

const isNotice = (entry: Dirent) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name);

/** `inputs` are the bundler's, as paths from the project's root. */
export function licencesOf(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const entries = [...folders].map((folder) => {
    const read = (name: string) => readFileSync(join(ROOT, folder, name), "utf8").trim();
    const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string | undefined>;
    const texts = readdirSync(join(ROOT, folder), { withFileTypes: true })
      .filter(isNotice)
      .map((file) => read(file.name));
    if (texts.length === 0 && !license) throw new Error(`${name} is bundled, and states no licence`);
    return [`${name} ${version}${license ? ` (${license})` : ""}`, ...texts].join("\n\n");
  });
  return `etcdward holds code from these packages.\n\n${entries.sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
