// As much of node:fs and node:sqlite as the operations use, in memory: for speed, and so that a file's date follows
// its host's clock. Nothing here imports the product.
import { registerHooks } from "node:module";

/** By path. A folder is `{ names }`, a file `{ bytes }`, whose buffer is replaced and never changed. */
export const entries = new Map();
const locked = new Set();
const descriptors = [];
let changes = 0;

export function wipeDisks() {
  entries.clear();
  entries.set("", { names: new Set(), mtimeMs: 0, changed: 0 });
  locked.clear();
  descriptors.length = 0;
}

const failure = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });
const split = (path) => [path.slice(0, path.lastIndexOf("/")), path.slice(path.lastIndexOf("/") + 1)];
const lookUp = (path) => entries.get(path === "/" ? "" : path);

function find(path) {
  const entry = lookUp(path);
  if (!entry) throw failure("ENOENT", path);
  return entry;
}

const touch = (entry, fields = {}) => Object.assign(entry, fields, { mtimeMs: Date.now(), changed: ++changes });

function attach(path, entry) {
  const [parent, name] = split(path);
  touch(find(parent)).names.add(name);
  entries.set(path, entry);
  return entry;
}

function create(path, entry) {
  if (entries.has(path)) throw failure("EEXIST", path);
  return attach(path, entry);
}

function remove(path, { force = false } = {}) {
  if (force && !entries.has(path)) return;
  for (const name of find(path).names ?? []) remove(`${path}/${name}`);
  const [parent, name] = split(path);
  touch(find(parent)).names.delete(name);
  entries.delete(path);
}

const newFile = (path, text = "") => create(path, touch({ bytes: Buffer.from(text) }));
const newFolder = (path) => create(path, touch({ names: new Set() })) && path;

const statOf = ({ bytes, mtimeMs, changed }) => ({
  size: bytes?.length ?? 0,
  mtimeMs,
  ctimeNs: changed,
  dev: 1,
  uid: 0,
  gid: 0,
  isFile: () => bytes !== undefined,
  isDirectory: () => bytes === undefined,
});

const readSync = (fd, buffer, offset, length, position) =>
  descriptors[fd].bytes.subarray(position, position + length).copy(buffer, offset);

async function open(path, flags) {
  const entry = String(flags).startsWith("wx") ? newFile(path) : find(path);
  const fd = descriptors.push(entry) - 1;
  const write = async (data, from = 0) => {
    const added = typeof data === "string" ? Buffer.from(data) : data.subarray(from);
    touch(entry, { bytes: Buffer.concat([entry.bytes, added]) });
    return { bytesWritten: added.length };
  };
  const nothing = async () => {};
  return {
    fd,
    write,
    writeFile: write,
    appendFile: write,
    read: async (buffer, ...range) => ({ bytesRead: readSync(fd, buffer, ...range), buffer }),
    stat: async () => statOf(entry),
    sync: nothing,
    close: nothing,
    [Symbol.asyncDispose]: nothing,
  };
}

// Most looks are for sidecars that are not there, and a new error for each would be most of the run's time.
const ABSENT = failure("ENOENT", "no such file");
const reading = (read) => (path) => (lookUp(path) ? Promise.resolve(read(lookUp(path))) : Promise.reject(ABSENT));

const STAND_INS = {
  "node:fs": {
    existsSync: (path) => entries.has(path),
    statSync: (path, options) => (options?.throwIfNoEntry === false && !lookUp(path) ? undefined : statOf(find(path))),
    mkdirSync: newFolder,
    writeFileSync: newFile,
    readSync,
    async *createReadStream(path) {
      yield find(path).bytes;
    },
  },
  "node:fs/promises": {
    open,
    access: reading(() => {}),
    stat: reading(statOf),
    readFile: reading(({ bytes }) => bytes.toString()),
    readdir: reading(({ names }) => [...names].sort()),
    statfs: async () => ({ bavail: 2 ** 30, bsize: 4096 }),
    mkdtemp: async (prefix) => newFolder(prefix + changes),
    link: async (from, to) => void create(to, find(from)),
    rename: async (from, to) => attach(to, find(from)) && remove(from),
    rm: async (path, options) => remove(path, options),
    async rmdir(path) {
      if (find(path).names.size > 0) throw failure("ENOTEMPTY", path);
      remove(path);
    },
  },
  "node:sqlite": {
    DatabaseSync: class {
      #path;
      #holds = false;
      constructor(path) {
        this.#path = path;
      }
      exec() {
        if (locked.has(this.#path)) throw Object.assign(new Error("database is locked"), { errcode: 5 });
        locked.add(this.#path);
        this.#holds = true;
      }
      close() {
        if (this.#holds) locked.delete(this.#path);
      }
      [Symbol.dispose]() {
        this.close();
      }
    },
  },
};

/** What is missing above ends the run, since the product would take an error for a fault of the disk and carry on. */
export function standInFor(module, name) {
  if (name === "constants") return process.getBuiltinModule(module).constants;
  const missing = () => {
    console.error(`test/model/memory-disk.ts needs ${name} of ${module}`);
    process.exit(2);
  };
  return STAND_INS[module][name] ?? missing;
}

/** Gives the stand-ins to the product's modules that are loaded from now on. */
export function useMemoryDisks() {
  const product = new URL("../../packages/", import.meta.url).href;
  const moduleFor = (module) => {
    const names = Object.keys(process.getBuiltinModule(module));
    const lines = names.map((name) => `export const ${name} = standInFor("${module}", "${name}");`);
    const source = [`import { standInFor } from ${JSON.stringify(import.meta.url)};`, ...lines].join("\n");
    return `data:text/javascript,${encodeURIComponent(source)}`;
  };
  const urls = new Map(Object.keys(STAND_INS).map((module) => [module, moduleFor(module)]));
  registerHooks({
    resolve: (specifier, context, next) =>
      urls.has(specifier) && context.parentURL?.startsWith(product)
        ? { url: urls.get(specifier), shortCircuit: true }
        : next(specifier, context),
  });
  wipeDisks();
}
