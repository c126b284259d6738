import { execFileSync } from "node:child_process";
import { createHash, hash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { generateHybridIdentity, generateX25519Identity, identityToRecipient } from "age-encryption";
import { afterAll, describe, expect, test } from "vitest";
import { AgeEncoder, isRecipient, parseIdentities, SnapshotWriter, unpackSnapshot } from "./index.ts";

const MIB = 1024 * 1024;
const root = mkdtempSync(join(tmpdir(), "etcdward-"));
afterAll(() => rmSync(root, { recursive: true }));
const identity = await generateX25519Identity();
const recipient = await identityToRecipient(identity);
const stranger = await generateX25519Identity();

/** Two true meta pages, then noise, then zeros: between them they need every kind of zstd block. */
function database(bytes, claimedBytes = bytes) {
  const pages = Buffer.alloc(bytes);
  createHash("shake256", { outputLength: Math.min(bytes / 2, 1.25 * MIB) })
    .digest()
    .copy(pages, 8192);
  for (const meta of [pages.subarray(16), pages.subarray(4096 + 16)]) {
    [0xed0cdaed, 2, 4096].forEach((value, index) => meta.writeUInt32LE(value, 4 * index));
    meta.writeBigUInt64LE(BigInt(claimedBytes / 4096), 40);
    let sum = 0xcbf29ce484222325n;
    for (const byte of meta.subarray(0, 56)) sum = ((sum ^ BigInt(byte)) * 0x100000001b3n) % 2n ** 64n;
    meta.writeBigUInt64LE(sum, 56);
  }
  return pages;
}
const concat = (...parts) => Buffer.concat(parts);
const withTrailer = (pages) => concat(pages, hash("sha256", pages, "buffer"));
const snapshot = withTrailer(database(5 * MIB));

const tool =
  (name, ...args) =>
  (input) =>
    execFileSync(name, args, { input, maxBuffer: Infinity });
const zstd = tool("zstd", "-c");
const gzip = tool("gzip", "-1c");
const age = tool("age", "-r", recipient);
const armor = tool("age", "-a", "-r", recipient);
const ZIP = `
import io, sys, zipfile
method, limit, *names = sys.argv[1:]
zipfile.ZIP64_LIMIT = int(limit)
data, out = sys.stdin.buffer.read(), io.BytesIO()
with zipfile.ZipFile(out, "w", int(method)) as archive:
    for name in names: archive.writestr(name, b"" if name.endswith("/") else b"{}" if name.endswith(".json") else data)
sys.stdout.buffer.write(out.getvalue())`;
const zip = ({ method = 8, zip64From = 2 ** 31, names = ["db"] } = {}) =>
  tool("python3", "-c", ZIP, `${method}`, `${zip64From}`, ...names);
const TAR = `
import io, sys, tarfile
data = sys.stdin.buffer.read()
with tarfile.open(fileobj=sys.stdout.buffer, mode="w|") as archive:
    for name in sys.argv[1:]:
        entry, content = tarfile.TarInfo(name), b"{}" if name.endswith(".json") else data
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))`;
const tar = (...names) => tool("python3", "-c", TAR, ...names);
const inParts =
  (pack, between = Buffer.alloc(0)) =>
  (bytes) =>
    concat(
      between,
      pack(bytes.subarray(0, 100)),
      pack(bytes.subarray(100, -32)),
      between,
      pack(bytes.subarray(-32)),
      between,
    );
const SKIPPABLE = Buffer.from("5e2a4d1803000000010203", "hex");
const ours = (compression, expectedBytes, recipients) => async (bytes) => {
  const output = [];
  const entry = { name: "db", modifiedAt: new Date(), expectedBytes };
  const encoder = recipients && (await AgeEncoder.to(recipients));
  using writer = new SnapshotWriter(async (part) => void output.push(Buffer.from(part)), compression, entry, encoder);
  await writer.write([bytes]);
  const digests = await writer.finish();
  const file = Buffer.concat(output);
  expect(digests).toMatchObject({ size: file.length, sha256: hash("sha256", file) });
  return file;
};

async function unpack(bytes, options = {}, signal = new AbortController().signal) {
  const dir = mkdtempSync(join(root, "case-"));
  const [source, destination] = [join(dir, "source.zip"), join(dir, "plain")];
  writeFileSync(source, bytes);
  const given = { identities: [stranger, identity], maxBytes: 2 ** 40, ...options };
  const outcome = await unpackSnapshot(source, destination, given, signal).catch((error) => ({ error }));
  expect(readdirSync(dir).sort()).toEqual(outcome.path === destination ? ["plain", "source.zip"] : ["source.zip"]);
  if (outcome.error) rmSync(dir, { recursive: true });
  return { ...outcome, source, destination };
}

const flip = (bytes, at) => Buffer.from(bytes).fill(bytes.at(at) ^ 0x10, at, at + 1);

describe.each([
  { file: "plain", formats: [], pack: (bytes) => bytes },
  { file: "zstd", formats: ["zstd"], pack: zstd },
  {
    file: "zstd without a checksum",
    formats: ["zstd"],
    pack: tool("zstd", "-c", "--no-check", `--stream-size=${snapshot.length}`),
  },
  { file: "zstd of several and skippable frames", formats: ["zstd"], pack: inParts(zstd, SKIPPABLE) },
  { file: "pzstd", formats: ["zstd"], pack: tool("pzstd", "-1", "-c", "-q", "-p", "2") },
  { file: "gzip", formats: ["gzip"], pack: gzip },
  { file: "gzip of several members", formats: ["gzip"], pack: inParts(gzip) },
  { file: "zlib", formats: ["zlib"], pack: deflateSync },
  { file: "zip with a path for a name", formats: ["zip"], pack: zip({ names: ["../a/", "../a/db"] }) },
  { file: "zip with other files", formats: ["zip"], pack: zip({ names: ["a.json", "db", "b.json"] }) },
  {
    file: "tar in gzip",
    formats: ["gzip", "tar"],
    pack: (bytes) => gzip(tar("a.json", `/../${"d".repeat(200)}`, "b.json")(bytes)),
  },
  { file: "stored zip64", formats: ["zip"], pack: zip({ method: 0, zip64From: 1 }) },
  { file: "streamed zip64", formats: ["zip"], pack: ours("zip", 2 ** 33) },
  { file: "age", formats: ["age"], pack: age },
  { file: "age around zstd", formats: ["age", "zstd"], pack: (bytes) => age(zstd(bytes)) },
  { file: "age around zip", formats: ["age", "zip"], pack: ours("zip", 0, [recipient]) },
  { file: "armored age around gzip", formats: ["age", "gzip"], pack: (bytes) => armor(gzip(bytes)) },
  {
    file: "armored age with CRLF",
    formats: ["age", "zlib"],
    pack: (bytes) => Buffer.from(`\n${armor(deflateSync(bytes))}`.replaceAll("\n", "\r\n")),
  },
])("$file", ({ formats, pack }) => {
  let packed;
  const file = async () => (packed ??= await pack(snapshot));

  test("unpacks to the snapshot", async () => {
    let progress;
    const { source, destination, ...result } = await unpack(await file(), { onProgress: (...now) => (progress = now) });
    const path = formats.length > 0 ? destination : source;
    expect(result).toEqual({ path, formats, size: snapshot.length, sha256: snapshot.subarray(-32).toString("hex") });
    expect(readFileSync(path).equals(snapshot)).toBe(true);
    if (path === destination) expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(progress).toEqual([snapshot.length, snapshot.length]);
  });

  test.each([
    { when: "cut to 40 bytes", spoil: (bytes) => bytes.subarray(0, 40) },
    { when: "cut in half", spoil: (bytes) => bytes.subarray(0, bytes.length >> 1) },
    { when: "three bytes short", spoil: (bytes) => bytes.subarray(0, -3) },
    { when: "flipped in the middle", spoil: (bytes) => flip(bytes, bytes.length >> 1) },
    { when: "followed by text", spoil: (bytes) => concat(bytes, Buffer.from("garbage")) },
    { when: "followed by zeros", spoil: (bytes) => concat(bytes, Buffer.alloc(2 * MIB)) },
  ])("is damaged when $when", async ({ spoil }) => {
    expect((await unpack(spoil(await file()))).error).toMatchObject({ reason: "Damaged" });
  });
});

const zeros = zstd(Buffer.alloc(16 * MIB));
const terabyte = Buffer.concat(Array.from({ length: 65_536 }, () => zeros));
const small = withTrailer(database(32_768));
const hugeEntry = () =>
  tool(
    "python3",
    "-c",
    "import sys, tarfile; e = tarfile.TarInfo('x'); e.size = 2**40; sys.stdout.buffer.write(e.tobuf())",
  )("");
/** `small`, through Go's compress/lzw as Gardener sets it up. Its noise overflows the table of codes several times. */
const LZW = readFileSync(join(import.meta.dirname, "small.Z"));

test("Gardener's lzw unpacks", async () => {
  expect(readFileSync((await unpack(LZW)).path).equals(small)).toBe(true);
});

test.each([
  ["optional", database(65_536, 32_768), "missing"],
  ["ignored", flip(small, 9000), "wrong"],
  ["ignored", small, undefined],
])("with the trailer %s, a whole file is let through (%#)", async (trailer, bytes, badTrailer) => {
  expect(await unpack(bytes, { trailer })).toMatchObject({ size: bytes.length, ...(badTrailer && { badTrailer }) });
  expect((await unpack(bytes.subarray(0, 16_384), { trailer })).error.reason).toBe("Damaged");
});

test.each([
  ["an empty file", () => "", {}, "NotASnapshot", "empty"],
  ["text", () => "<Error>AccessDenied</Error>", {}, "NotASnapshot", "does not start"],
  ["a terabyte of zeros", () => terabyte, {}, "NotASnapshot", "does not start"],
  ["a zip of two databases", () => zip({ names: ["a", "b"] })(small), {}, "NotASnapshot", '"a" and "b"'],
  ["a tar of two databases", () => tar("a", "b")(small), {}, "NotASnapshot", '"a" and "b"'],
  ["a tar of none", () => tar("x^.json")(small), {}, "NotASnapshot", "none is"],
  ["a tar that is cut short", () => tar("a")(small).subarray(0, 20_000), {}, "Damaged", "tar archive"],
  ["a tar with a terabyte of something else", () => concat(zstd(hugeEntry()), terabyte), {}, "TooLarge", "other files"],
  [
    "a tar of too many files",
    () => tar(...Array.from({ length: 10_001 }, () => ".json"))(small),
    {},
    "TooLarge",
    "10000 files",
  ],
  ["xz", () => Buffer.from("fd377a585a000004", "hex"), {}, "NotASnapshot", "xz"],
  ["Gardener's lzw, cut short", () => LZW.subarray(0, -9), {}, "Damaged", "lzw"],
  ["a zip of no files", () => zip({ names: [] })(small), {}, "NotASnapshot", "0 files"],
  [
    "a zip whose directory is said to lie beyond any file",
    // The offset in the zip64 locator, which stands before the last 22 bytes.
    (bytes = zip({ zip64From: 10 })(small)) => bytes.fill(0xff, bytes.length - 34, bytes.length - 26),
    {},
    "Damaged",
    "zip directory",
  ],
  ["a zip with bzip2", () => zip({ method: 12 })(small), {}, "NotASnapshot", "method 12"],
  ["a terabyte after a snapshot", () => concat(zstd(small), terabyte), {}, "TooLarge", "past the end"],
  ["a database that claims a petabyte", () => zstd(database(32_768, 2 ** 50)), {}, "TooLarge", "limit"],
  ["one byte too many", () => zstd(small), { maxBytes: small.length - 1 }, "TooLarge", "limit"],
  ["a 1 GiB zstd window", () => tool("zstd", "-c", "--zstd=wlog=30")(small), {}, "TooLarge", "window"],
  ["an endless age header", () => `age-encryption.org/v1\n${"-> a\n\n".repeat(MIB)}`, {}, "TooLarge", "header"],
  ["a member's own file", () => database(65_536, 32_768), {}, "NoChecksum", "member/snap/db"],
  ["a wrong trailer", () => zstd(flip(small, small.length - 1)), {}, "Damaged", "does not match"],
  ["a flipped first meta page", () => flip(small, 16), {}, "Damaged", "does not match"],
  [
    "an age header with a line added",
    () => Buffer.from(age(small).toString("latin1").replace("\n", "\n-> a\n\n"), "latin1"),
    {},
    "Damaged",
    "header",
  ],
  ["age without an identity", () => age(small), { identities: [] }, "NoIdentity", "no identity"],
  ["age to someone else", () => age(small), { identities: [stranger] }, "WrongIdentity", "other keys"],
])("%s is refused", async (_, make, options, reason, words) => {
  const { error } = await unpack(make(), options);
  expect(error).toMatchObject({ reason, message: expect.stringContaining(words) });
});

test("a full disk and a cancellation pass through unchanged", async () => {
  const full = Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  const large = zstd(withTrailer(database(72 * MIB)));
  expect((await unpack(large, { checkSpace: () => Promise.reject(full) })).error).toBe(full);
  const stop = new AbortController();
  expect((await unpack(large, { onProgress: () => stop.abort() }, stop.signal)).error).toBe(stop.signal.reason);
});

test.each([0, 1, 65_535, 65_536, 65_537, 131_072])("age opens %i bytes that were encrypted here", async (length) => {
  const keyFile = join(root, "key");
  writeFileSync(keyFile, identity);
  const encoder = await AgeEncoder.to([recipient]);
  const plain = snapshot.subarray(0, length);
  const file = concat(encoder.update(plain.subarray(0, 7)), encoder.update(plain.subarray(7)), encoder.finish());
  expect(tool("age", "-d", "-i", keyFile)(file).equals(plain)).toBe(true);
});

test("a post-quantum key pair works", async () => {
  const secret = await generateHybridIdentity();
  const key = await identityToRecipient(secret);
  expect(isRecipient(key)).toBe(true);
  const file = await ours("zstd", 0, [key])(small);
  expect(await unpack(file, { identities: parseIdentities(secret, "key") })).toMatchObject({ size: small.length });
});

test("an identity file may hold comments, CRLF and several keys", () => {
  const text = `\uFEFF# public key: ${recipient}\r\n${identity}\r\n\r\n${stranger}`;
  expect(parseIdentities(text, "keys.txt")).toEqual([identity, stranger]);
});

test.each([
  ["# nothing\n", "keys.txt holds no age secret key"],
  [`\n${recipient}`, "keys.txt: line 2 is a public key, which cannot decrypt"],
  [
    identity.replace(/.$/, (last) => (last === "Q" ? "P" : "Q")),
    "keys.txt: line 1 is an age secret key with a wrong or missing character",
  ],
  [`key=${identity}`, "keys.txt: line 1 is not an age secret key"],
])("a bad identity file is refused without being quoted (%#)", (text, message) => {
  expect(() => parseIdentities(text, "keys.txt")).toThrow(
    expect.objectContaining({ reason: "InvalidConfig", message }),
  );
});

describe("a plain file that is large enough for another thread", () => {
  const pages = database(17 * MIB);
  const large = withTrailer(pages);

  test("is checked there, while the caller is free", async () => {
    const seen = [];
    const result = await unpack(large, { onIdle: () => seen.push("idle"), onProgress: (done) => seen.push(done) });
    expect(result).toMatchObject({
      path: result.source,
      size: large.length,
      sha256: large.subarray(-32).toString("hex"),
    });
    expect(seen).toEqual(["idle", 16 * MIB]);
  });

  test.each([
    ["an altered page", () => flip(large, 9 * MIB), "does not match its SHA-256 trailer"],
    ["an altered trailer", () => flip(large, large.length - 2), "does not match its SHA-256 trailer"],
    ["a lost end", () => large.subarray(0, -5), `it ends after ${large.length - 5} of`],
  ])("is refused with %s", async (_, spoil, message) => {
    expect((await unpack(spoil())).error).toMatchObject({
      reason: "Damaged",
      message: expect.stringContaining(message),
    });
  });

  test("without a trailer has the digest of all of it", async () => {
    const result = await unpack(pages, { trailer: "optional" });
    expect(result).toMatchObject({ badTrailer: "missing", sha256: hash("sha256", pages) });
  });

  test("can be interrupted", async () => {
    const [stop, reason] = [new AbortController(), new Error("stopped")];
    expect((await unpack(large, { onIdle: () => stop.abort(reason) }, stop.signal)).error).toBe(reason);
  });
});
