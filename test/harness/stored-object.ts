// Writes a value as kube-apiserver stores it, for tests that need many objects, or ones that no server would write.
import protobuf from "protobufjs/minimal.js";

/** A message from `{ number: value }`, where a value is a number, text, another message or a list of them. */
function encode(fields) {
  const writer = protobuf.Writer.create();
  for (const [number, values] of Object.entries(fields))
    for (const value of [values].flat())
      if (typeof value === "number") writer.uint32(number << 3).int64(value);
      else writer.uint32((number << 3) | 2).bytes(typeof value === "string" ? Buffer.from(value) : encode(value));
  return writer.finish();
}

export const storedObject = (apiVersion, kind, fields) =>
  Buffer.concat([Buffer.from("k8s\0"), encode({ 1: { 1: apiVersion, 2: kind }, 2: fields })]);
