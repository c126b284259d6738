import { createRequire } from "node:module";
import * as fc from "fast-check";
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { decodeResponse, MESSAGES, toHexId } from "./protocol.ts";
import { SnapshotStreamParser } from "./snapshot-stream.ts";

const upstream = new protobuf.Root()
  .loadSync(createRequire(import.meta.url).resolve("etcd3/proto/rpc.proto"), { keepCase: true })
  .resolveAll();
const encode = (name, value) => upstream.lookupType(name).encode(upstream.lookupType(name).fromObject(value)).finish();

test.each(Object.entries(MESSAGES))("%s matches etcd's definition", (name, fields) => {
  // The definitions at hand are those of etcd 3.5.
  for (const [field, spec] of Object.entries(fields).filter(([each]) => each !== "dbSizeQuota")) {
    const { id, type, repeated, resolvedType } = upstream.lookupType(name).fields[field];
    expect([
      id,
      (resolvedType instanceof protobuf.Enum ? "int32" : (resolvedType?.name ?? type)) + (repeated ? "[]" : ""),
    ]).toEqual(spec);
  }
});

test("ids above 2^53 stay exact", () => {
  const { leader } = decodeResponse("Status", encode("StatusResponse", { leader: "18446744073709551557" }));
  expect(toHexId(leader)).toBe("ffffffffffffffc5");
});

test("the snapshot parser finds the same bytes wherever the chunks are cut", () => {
  const blobs = fc.array(fc.uint8Array({ minLength: 1, maxLength: 300, size: "max" }), { minLength: 1, maxLength: 5 });
  const property = fc.property(
    blobs,
    fc.iterator(fc.integer({ min: 1, max: 400 }), { minLength: Infinity }),
    (parts, cuts) => {
      const frames = parts.map((blob) => {
        // etcd 3.6 adds field 4, a version.
        const message = Buffer.concat([
          encode("SnapshotResponse", { header: { revision: 7 }, remaining_bytes: 2 ** 33, blob }),
          Buffer.from([0x22, 1, 0x33]),
        ]);
        return Buffer.concat([Buffer.from([0, 0, 0, message.length >> 8, message.length & 255]), message]);
      });
      const parser = new SnapshotStreamParser();
      const pieces = [];
      for (let rest = Buffer.concat(frames); rest.length > 0;) {
        const { value: length } = cuts.next();
        pieces.push(Buffer.concat(parser.parse(rest.subarray(0, length))));
        rest = rest.subarray(length);
      }
      expect(Buffer.concat(pieces)).toEqual(Buffer.concat(parts));
      expect(parser.databaseBytes).toBe(2 ** 33 + parts[0].length);
    },
  );
  return fc.assert(property, { seed: 2 });
});

test.each([
  ["compressed", [1, 0, 0, 0, 0]],
  ["larger than any of etcd's", [0, 0x7f, 0, 0, 0]],
  ["shorter than its blob", [0, 0, 0, 0, 3, 0x1a, 9, 1]],
])("a snapshot message that is %s is refused", (_, bytes) => {
  expect(() => new SnapshotStreamParser().parse(Buffer.from(bytes))).toThrow(/malformed|out of range/);
});
