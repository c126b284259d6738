// Each reader, with whole inputs for it. `read` gives a digest of what it made, where a checksum protects that.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { inspectDatabase, Keyspace, rebuildDatabase } from "@etcdward/bbolt";
import { parseIdentities, unpackSnapshot } from "../../packages/snapshot/src/index.ts";
import { decodeRecords } from "../../packages/changes/src/records.ts";
import { decodeObject } from "../../packages/objects/src/encoding/decode.ts";
import { storedObject } from "../harness/stored-object.ts";
import { program, ROOT } from "../harness/world.ts";

const SAMPLES = join(ROOT, "test/samples/v1");
const IDENTITY = join(SAMPLES, "sample-identity.txt");
const never = new AbortController().signal;

const samples = (pattern) =>
  globSync(join(SAMPLES, pattern))
    .sort()
    .map((path) => readFileSync(path));
const through = (name, args, input) => execFileSync(program(name), args, { input });
const unsealed = (bytes) => zstdDecompressSync(through("age", ["-d", "-i", IDENTITY], bytes));
const database = () => unsealed(samples("recording/base-*")[0]);

const ARCHIVE = `
import io, sys, tarfile, zipfile
kind, data, out = sys.argv[1], sys.stdin.buffer.read(), io.BytesIO()
files = {"state.json": b"{}", "backup/" + "long" * 30: data}
if kind == "zip64":
    zipfile.ZIP64_LIMIT = 10
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in files: archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
else:
    with tarfile.open(fileobj=out, mode="w", format=getattr(tarfile, kind)) as archive:
        for name in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(files[name])
            archive.addfile(entry, io.BytesIO(files[name]))
sys.stdout.buffer.write(out.getvalue())`;

const identities = parseIdentities(readFileSync(IDENTITY, "utf8"), IDENTITY);

function filesFor(bytes, folder) {
  const [input, output] = [join(folder, "input"), join(folder, "output")];
  writeFileSync(input, bytes);
  rmSync(output, { force: true });
  return [input, output];
}

async function unpack(bytes, folder) {
  const { path } = await unpackSnapshot(...filesFor(bytes, folder), { identities, maxBytes: 2 ** 26 }, never);
  return hash("sha256", readFileSync(path));
}

const metadata = {
  1: "web",
  3: "shop",
  8: { 1: 1e9 },
  11: { 1: "app", 2: "web" },
  17: { 1: "kubectl", 7: { 1: '{"f:spec":{}}' } },
};
const pod = {
  2: { 1: "web", 2: "nginx", 6: { 3: 80 }, 7: { 1: "KEY", 2: "value" }, 8: { 1: { 1: "cpu", 2: { 1: "1" } } } },
};

export const READERS = {
  bbolt: {
    inputs: () => [database()],
    async read(bytes, folder) {
      const [base, output] = filesFor(bytes, folder);
      const { revision } = await inspectDatabase(base, never);
      await using keyspace = await Keyspace.open(base, never);
      for (const stored of (await keyspace.index(revision, () => true)).values()) keyspace.read(stored);
      await rebuildDatabase({ base, output, revision }, never);
    },
  },
  // Unpacked, since in a stored one the checksums would catch everything first.
  segments: {
    inputs: () => samples("recording/changes/*/*/*").map(unsealed),
    async read(bytes) {
      await Array.fromAsync(decodeRecords(ReadableStream.from([bytes.subarray(0, 99), bytes.subarray(99)])));
    },
  },
  "Kubernetes protobuf": {
    inputs: () => [
      storedObject("v1", "Pod", { 1: metadata, 2: pod }),
      storedObject("apps/v1", "Deployment", { 1: metadata, 2: { 1: 3, 3: { 1: metadata, 2: pod } } }),
      storedObject("v1", "Service", { 1: metadata, 2: { 1: { 3: 80, 4: { 1: 1, 3: "http" } } } }),
    ],
    read(bytes) {
      const { failure } = decodeObject("/registry/x/y", bytes, 7, { keys: [] });
      return failure ? Promise.reject(Object.assign(new Error(failure.message), failure)) : undefined;
    },
  },
  age: {
    inputs: () => [...samples("bucket/*.age"), through("age", ["-e", "-a", "-i", IDENTITY], gzipSync(database()))],
    read: unpack,
  },
  "zstd, gzip, zlib and lzw": {
    inputs: () => [
      ...[zstdCompressSync, gzipSync, deflateSync].map((pack) => pack(database())),
      readFileSync(join(ROOT, "packages/snapshot/src/small.Z")),
    ],
    read: unpack,
  },
  "zip and tar": {
    inputs: () => [
      ...samples("bucket/*.zip"),
      ...["zip64", "PAX_FORMAT", "GNU_FORMAT"].map((kind) => through("python3", ["-c", ARCHIVE, kind], database())),
    ],
    read: unpack,
  },
};
