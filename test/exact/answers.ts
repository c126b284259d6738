// What etcd answers, and what a rebuilt file holds, in one form. Neither goes through the recorder's decoding.
import { Database } from "@etcdward/bbolt";

export const base64 = (text) => Buffer.from(text, "latin1").toString("base64");
const EVERY_KEY = { key: base64("\0"), range_end: base64("\0") };

/** Through etcd's JSON gateway, which keeps no connection state across restarts and restores. */
export async function call(member, path, request) {
  const body = JSON.stringify(request);
  const answer = await fetch(`${member.endpoint}/v3/${path}`, {
    method: "POST",
    body,
    signal: AbortSignal.timeout(30_000),
  });
  const json = await answer.json();
  if (!answer.ok) throw new Error(`${path}: ${json.message ?? json.error}`);
  return json;
}

/** Revision 0 is the present. */
export async function keysIn(member, revision) {
  const { kvs = [] } = await call(member, "kv/range", { ...EVERY_KEY, revision });
  return kvs.map((pair) => ({ value: "", lease: "0", ...pair }));
}

export const revisionIn = async (member) =>
  Number((await call(member, "kv/range", { key: base64("none") })).header.revision);

export async function ttlsIn(member, keys) {
  const ttls = new Map();
  for (const { lease: ID } of keys)
    if (ID !== "0" && !ttls.has(ID)) ttls.set(ID, Number((await call(member, "lease/timetolive", { ID })).grantedTTL));
  return ttls;
}

/** A protobuf message's fields by number: bytes in base64, and numbers in decimal. */
function fieldsOf(bytes) {
  const fields = {};
  let at = 0;
  const varint = () => {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      value |= BigInt(bytes[at] & 127) << shift;
      if (bytes[at++] < 128) return BigInt.asIntN(64, value);
    }
  };
  while (at < bytes.length) {
    const [tag, value] = [Number(varint()), varint()];
    fields[tag >> 3] = tag % 8 === 2 ? bytes.toString("base64", at, (at += Number(value))) : String(value);
  }
  return fields;
}

/** The live keys and the leases' TTLs, as etcd would load them. */
export async function readFile(path) {
  await using database = await Database.open(path);
  const [root, live, ttls] = [database.root(), new Map(), new Map()];
  for (const entry of root.bucket("key").entries()) {
    const fields = fieldsOf(Buffer.from(entry.read()));
    const { 1: key, 2: create_revision, 3: mod_revision, 4: version, 5: value = "", 6: lease = "0" } = fields;
    if (entry.key.length > 17) live.delete(key);
    else if (key) live.set(key, { key, create_revision, mod_revision, version, value, lease });
  }
  for (const entry of root.bucket("lease").entries()) {
    const { 1: id, 2: ttl } = fieldsOf(Buffer.from(entry.read()));
    ttls.set(id, Number(ttl));
  }
  const byKey = (a, b) => Buffer.compare(Buffer.from(a.key, "base64"), Buffer.from(b.key, "base64"));
  return { keys: [...live.values()].sort(byKey), ttls };
}
