import { execFileSync } from "node:child_process";
import { createHash, hash } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { TrailerCheck } from "./trailer.ts";
import { SnapshotWriter } from "./writer.ts";

const MODIFIED_AT = new Date("2026-03-04T05:06:07Z");

function stream(bytes) {
  const database = Buffer.alloc(bytes, createHash("shake256", { outputLength: 70_001 }).digest());
  return Buffer.concat([database, hash("sha256", database, "buffer")]);
}

async function write(input, compression, output, expectedBytes = input.length) {
  using writer = new SnapshotWriter(output, compression, { name: "entry", modifiedAt: MODIFIED_AT, expectedBytes });
  for (let at = 0; at < input.length; at += 50_000) await writer.write([input.subarray(at, at + 50_000)]);
  return await writer.finish();
}

async function writeFile(input, compression, expectedBytes) {
  const dir = mkdtempSync(join(tmpdir(), "etcdward-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const chunks = [];
  const digests = await write(input, compression, async (bytes) => void chunks.push(Buffer.from(bytes)), expectedBytes);
  const [path, file] = [join(dir, "file"), Buffer.concat(chunks)];
  writeFileSync(path, file);
  return { dir, path, file, digests };
}

test("the trailer check gives one answer however the stream is cut, and notices any flipped byte", () => {
  const property = fc.property(
    fc.iterator(fc.integer({ min: 1, max: 70 }), { minLength: Infinity }),
    fc.option(fc.nat(1055)),
    (cuts, flipped) => {
      let rest = stream(1024);
      if (flipped !== null) rest[flipped] ^= 1;
      const check = new TrailerCheck();
      while (rest.length > 0) {
        const { value: length } = cuts.next();
        check.update(rest.subarray(0, length));
        rest = rest.subarray(length);
      }
      if (flipped === null) expect(check.finish()).toBe(stream(1024).toString("hex", 1024));
      else expect(() => check.finish()).toThrow("does not match");
    },
  );
  return fc.assert(property, { seed: 3 });
});

test.each([
  { format: "zstd", compression: "zstd", opener: ["zstd", "-dc"] },
  { format: "zip", compression: "zip", opener: ["unzip", "-p"] },
  { format: "zip64", compression: "zip", opener: ["unzip", "-p"], expectedBytes: 2 ** 33 },
  { format: "plain", compression: "none", opener: ["cat"] },
])(
  "a $format file of several blocks opens with $opener.0",
  async ({ compression, opener: [tool, ...flags], expectedBytes }) => {
    // The trailer alone then falls into the last block.
    const input = stream(16 * 1024 * 1024);
    const { path, file, digests } = await writeFile(input, compression, expectedBytes);
    expect(digests).toMatchObject({
      size: file.length,
      sha256: hash("sha256", file),
      database: { size: input.length },
    });
    expect(execFileSync(tool, [...flags, path], { maxBuffer: 2 * input.length }).equals(input)).toBe(true);
  },
);

const LIST_ZIP = `
import hashlib, json, sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
print(json.dumps([
    {"name": entry.filename, "deflated": entry.compress_type == zipfile.ZIP_DEFLATED, "dosTime": entry.date_time,
     "sha256": hashlib.sha256(archive.read(entry)).hexdigest()}
    for entry in archive.infolist()]))`;

describe.each([{ format: "zip" }, { format: "zip64", expectedBytes: 2 ** 33 }])(
  "a $format file is as k3s writes it",
  ({ expectedBytes }) => {
    const input = stream(5 * 1024 * 1024);

    test("Python's zipfile reads one deflated entry", async () => {
      const { path } = await writeFile(input, "zip", expectedBytes);
      expect(JSON.parse(execFileSync("python3", ["-c", LIST_ZIP, path]))).toEqual([
        { name: "entry", deflated: true, dosTime: [2026, 3, 4, 5, 6, 6], sha256: hash("sha256", input) },
      ]);
    });

    test("unzip makes a private file with the snapshot's time, also far from UTC", async () => {
      const { dir, path } = await writeFile(input, "zip", expectedBytes);
      const out = join(dir, "out");
      execFileSync("unzip", [path, "-d", out], { env: { ...process.env, TZ: "JST-9" } });
      expect(readdirSync(out)).toEqual(["entry"]);
      expect(statSync(join(out, "entry"))).toMatchObject({ mode: 0o100600, mtime: MODIFIED_AT });
    });
  },
);

test.each(["zstd", "zip", "none"])("a failing disk fails a %s write instead of hanging it", async (compression) => {
  await expect(
    write(stream(32 * 1024 * 1024), compression, () => Promise.reject(new Error("disk full"))),
  ).rejects.toThrow("disk full");
});
