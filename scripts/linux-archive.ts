// Lays out the Linux archive in the folder given: etcdward with its own Node, etcd and etcdutl, and their licences.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, globSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { ROOT } from "./bundle.ts";

const target = process.argv[2] ?? "";
const copy = (from: string, to: string) =>
  cpSync(realpathSync(from), join(target, to), { recursive: true, dereference: true });
const tool = (name: string) => realpathSync(join(ROOT, ".tools/bin", name));

function refuse(message: string): never {
  console.error(`release: ${message}`);
  process.exit(1);
}

/** Those that the C library does not provide. They must be Node's own, which it finds in ../lib. */
function librariesOf(node: string): string[] {
  const linked = [...execFileSync("ldd", [node], { encoding: "utf8" }).matchAll(/^\s*(\S+) => (\/\S+)/gm)];
  return linked.flatMap(([, name = "", path = ""]) => {
    if (!relative(dirname(dirname(node)), path).startsWith("..") && !path.startsWith("/usr/lib")) return path;
    if (/^(lib(c|m|dl|rt|pthread|util|stdc\+\+|gcc_s|atomic)\.so|ld-linux)/.test(name)) return [];
    return refuse(`${node} needs the system's ${name}. Link a Node from nodejs.org or conda-forge as .tools/bin/node.`);
  });
}

type CondaRecord = Record<"name" | "version" | "license" | "extracted_package_dir", string> & { files: string[] };

/** conda records which package each file is from, and keeps that package's licences in its cache. */
function copyCondaLicences(prefix: string, files: readonly string[]) {
  const wanted = new Set(files.map((file) => relative(prefix, realpathSync(file))));
  for (const record of globSync(join(prefix, "conda-meta/*.json"))) {
    const found = JSON.parse(readFileSync(record, "utf8")) as CondaRecord;
    if (!found.files.some((file) => wanted.has(file))) continue;
    const { name, version, license, files: all, extracted_package_dir: unpacked } = found;
    if (!existsSync(unpacked))
      refuse(`conda's cache no longer has the licence of ${name}: remove .tools, and run this again`);
    const texts = [
      ...globSync(join(unpacked, "info/licenses/*")),
      ...all.filter((file) => file.startsWith("share/licenses/")).map((file) => join(prefix, file)),
      // GCC's libraries come with their exception alone.
      ...(license.startsWith("GPL-3.0") ? globSync("/usr/share/common-licenses/GPL-3") : []),
    ];
    mkdirSync(join(target, "licences", name), { recursive: true });
    writeFileSync(
      join(target, "licences", name, "ABOUT"),
      `${name} ${version}, as conda-forge builds it, is under ${license}.\n`,
    );
    for (const text of texts) copy(text, `licences/${name}/${basename(text)}`);
  }
}

/** Beside the program in a maker's archive, or where Debian puts it. */
function copyLicence(program: string, debianPackage: string) {
  const places = ["LICENSE", "../LICENSE", `../share/doc/${debianPackage}/copyright`].map((path) =>
    join(dirname(program), path),
  );
  copy(
    places.find(existsSync) ?? refuse(`found no licence beside ${program}`),
    `licences/${basename(program)}/LICENSE`,
  );
}

const node = tool("node");
const libraries = librariesOf(node);
copy(node, "libexec/node");
for (const library of libraries) copy(library, `lib/${basename(library)}`);
if (existsSync(join(node, "../../conda-meta"))) copyCondaLicences(join(node, "../.."), [node, ...libraries]);
else copyLicence(node, "nodejs");
for (const name of ["etcd", "etcdutl"]) {
  copy(tool(name), `bin/${name}`);
  copyLicence(tool(name), "etcd-server");
}
for (const path of ["dist", "docs", "LICENSE", "README.md", "package.json"]) copy(join(ROOT, path), path);
copy(join(ROOT, "dist/THIRD-PARTY-LICENCES.txt"), "licences/etcdward/THIRD-PARTY-LICENCES.txt");
copy(join(ROOT, "deploy/archive-launcher.sh"), "bin/etcdward");
chmodSync(join(target, "bin/etcdward"), 0o755);
