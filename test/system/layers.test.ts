// Imports run one way. This reads every import of every source file, type-only and dynamic ones included.
import { globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parseAst } from "vitest/node";

/** A package may import only from the rows below its own. */
const LAYERS = [
  ["cli"],
  ["node-agent", "reconciler", "health"],
  ["objects"],
  ["recovery"],
  ["changes"],
  ["distribution", "backups"],
  ["node", "notifications"],
  ["etcd", "store", "bus", "kubernetes", "service"],
  ["config"],
  ["snapshot", "bbolt", "probes", "runtime"],
  ["policy"],
  ["contracts"],
];
/** The packages that do no I/O, with all that they may import from outside the workspace. */
const PURE = { policy: ["croner"], contracts: ["zod"] };
/** The CLI reads its version from the root's package.json. */
const OUTSIDE_FILES = { cli: ["package.json"] };

const ROOT = join(import.meta.dirname, "../..");
const SCOPE = "@etcdward/";
const COMPUTED = "a computed name";
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));
const packageIn = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

function specifiersIn(node) {
  if (node === null || typeof node !== "object") return [];
  const isImport = /Import|Export/.test(node.type ?? "") && node.source;
  return isImport ? [node.source.value ?? COMPUTED] : Object.values(node).flatMap(specifiersIn);
}

function readPackage(folder) {
  const files = globSync(`${folder}/src/**/*.{ts,js}`, { cwd: ROOT }).filter((file) => !file.endsWith(".test.ts"));
  return {
    folder,
    dependencies: Object.keys(JSON.parse(read(`${folder}/package.json`)).dependencies ?? {}),
    sources: Object.fromEntries(files.map((file) => [file, read(file)])),
  };
}

function faultOfImport(folder, file, specifier) {
  const name = basename(folder);
  if (specifier === COMPUTED) return "cannot be checked";
  if (specifier.startsWith(".")) {
    const target = join(dirname(file), specifier);
    if (target.endsWith(".test.ts")) return "is a test";
    return target.startsWith(`${folder}/src/`) || OUTSIDE_FILES[name]?.includes(target)
      ? undefined
      : "leaves the package";
  }
  if (!specifier.startsWith(SCOPE)) return PURE[name] && !PURE[name].includes(specifier) ? "may do I/O" : undefined;
  if (specifier !== packageIn(specifier)) return "is not a public entry";
  return layerOf(specifier.slice(SCOPE.length)) > layerOf(name) ? undefined : "is not in a lower layer";
}

function faultsOf({ folder, dependencies, sources }) {
  const faults = [];
  const used = new Set();
  for (const [file, text] of Object.entries(sources)) {
    for (const specifier of specifiersIn(parseAst(text, { lang: "ts" }, file))) {
      const fault = faultOfImport(folder, file, specifier);
      if (fault) faults.push(`${file}: ${specifier} ${fault}`);
      if (specifier !== COMPUTED && !/^(\.|node:)/.test(specifier)) used.add(packageIn(specifier));
    }
  }
  const declared = new Set(dependencies);
  for (const name of used.difference(declared)) faults.push(`${folder}: ${name} is not declared`);
  for (const name of declared.difference(used)) faults.push(`${folder}: ${name} is never imported`);
  return faults;
}

const FOLDERS = globSync("{packages,services}/*/package.json", { cwd: ROOT }).map((path) => dirname(path));

test("every package has a layer", () => {
  expect(FOLDERS.map((folder) => basename(folder)).sort()).toEqual(LAYERS.flat().sort());
});

test.each(FOLDERS)("%s imports only what it may, and declares exactly that", (folder) => {
  expect(faultsOf(readPackage(folder))).toEqual([]);
});

test("docs/contributing.md shows the same layers", () => {
  const cells = read("docs/contributing.md").match(/^\| `(packages|services)\/[^|]+/gm);
  expect(cells.map((cell) => cell.match(/[\w-]+(?=`)/g))).toEqual(LAYERS);
});

test.each([
  ["packages/store", 'import { a } from "@etcdward/node";', "is not in a lower layer"],
  ["packages/store", 'import type { A } from "@etcdward/node";', "is not in a lower layer"],
  ["packages/store", 'type A = import("@etcdward/node").A;', "is not in a lower layer"],
  ["services/health", 'export * from "@etcdward/reconciler";', "is not in a lower layer"],
  ["packages/backups", 'const load = () => import("@etcdward/distribution");', "is not in a lower layer"],
  ["packages/cli", 'import "@etcdward/store/src/bucket.ts";', "is not a public entry"],
  ["packages/cli", 'export { a } from "../../store/src/bucket.ts";', "leaves the package"],
  ["packages/cli", 'import "./b.test.ts";', "is a test"],
  ["packages/cli", "await import(name);", "cannot be checked"],
  ["packages/policy", 'import { stat } from "node:fs/promises";', "may do I/O"],
  ["packages/contracts", 'import pino from "pino";', "may do I/O"],
  ["packages/store", 'import "yaml";', "yaml is not declared"],
  ["packages/store", '// import "p-map";', "p-map is never imported"],
])("the check fails %s for `%s`", (folder, text, fault) => {
  const faults = faultsOf({ folder, dependencies: ["p-map"], sources: { [`${folder}/src/a.ts`]: text } });
  expect(faults).toContainEqual(expect.stringContaining(fault));
});
