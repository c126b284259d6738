// A live etcd whose history is known, and the proof that a rebuilt file equals it.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { connect } from "node:http2";
import { join } from "node:path";
import { inspectDatabase, rebuildDatabase } from "@etcdward/bbolt";
import { expect } from "vitest";
import { EtcdMember, startEtcd } from "./etcd.ts";
import { seeded } from "./seeded.ts";
import { until } from "./world.ts";

export const EVERY_KEY = { key: Buffer.of(0), range_end: Buffer.of(0) };
export const never = new AbortController().signal;
const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** The fields of a protobuf message, as pairs of a field number and a number or bytes. */
function fieldsOf(bytes) {
  const fields = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  while (at < bytes.length) {
    const [tag, value] = [varint(), varint()];
    fields.push([tag >> 3, tag % 8 === 2 ? bytes.subarray(at, (at += value)) : value]);
  }
  return fields;
}

/** Collects every change from revision 2 on. It decodes no KeyValue of a put, so that those are etcd's own bytes. */
function watchAll(world, member) {
  const changes = [];
  const session = connect(member.endpoint).on("error", () => {});
  world.defer(() => session.destroy());
  const headers = { ":method": "POST", ":path": "/etcdserverpb.Watch/Watch", "content-type": "application/grpc" };
  const stream = session.request({ ...headers, te: "trailers" }).on("error", () => {});
  stream.write(Buffer.of(0, 0, 0, 0, 10, 0x0a, 8, 0x0a, 1, 0, 0x12, 1, 0, 0x18, 2));
  let rest = Buffer.alloc(0);
  stream.on("data", (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    for (let end; rest.length >= 5 && rest.length >= (end = 5 + rest.readUInt32BE(1)); rest = rest.subarray(end)) {
      for (const [, bytes] of fieldsOf(rest.subarray(5, end)).filter(([field]) => field === 11)) {
        const event = new Map(fieldsOf(bytes));
        const [pair, deleted] = [new Map(fieldsOf(event.get(2))), event.get(1) === 1];
        changes.push({ revision: pair.get(3), deleted, bytes: deleted ? pair.get(1) : event.get(2) });
      }
    }
  });
  return changes;
}

/** All that a client can see of the present, and etcd's hash of the past. */
export async function observe({ member, client }) {
  const { header, kvs } = await client.kv.range(EVERY_KEY);
  const leases = {};
  for (const ID of new Set(kvs.map(({ lease }) => lease).filter((id) => id !== "0"))) {
    const { grantedTTL, keys } = await client.leaseClient.leaseTimeToLive({ ID, keys: true });
    leases[ID] = { ttl: Number(grantedTTL), keys: keys.map((key) => key.toString("latin1")).sort() };
  }
  const [{ HashKV }] = JSON.parse(await member.ctl("endpoint", "hashkv", "-w", "json"));
  return {
    revision: Number(header.revision),
    keys: kvs.map((pair) => ({ ...pair, key: pair.key.toString("latin1"), value: digest(pair.value) })),
    leases,
    hash: HashKV.hash,
    compactRevision: HashKV.compact_revision,
  };
}

export async function startSource(world, binary, seed) {
  const [member] = await startEtcd(world, { binary });
  const client = member.client();
  world.defer(() => client.close());
  const changes = watchAll(world, member);
  const { below, pick } = seeded(seed);
  const [granted, held] = [[], []];

  const folder = () => pick(["/registry/pods/", "/registry/events/", "\xff\0"]);
  const key = () => Buffer.from(`${folder()}${"k".repeat(pick([1, 1, 1, 700]))}${below(60)}`, "latin1");
  const value = () => Buffer.alloc(below(pick([1, 100, 100, 100, 3000, 3000, 3000, 20_000])), `${below(1000)}`);
  const request = (name = key()) => ({ key: name, value: value(), lease: below(4) ? 0 : (pick(held) ?? 0) });
  const put = () => client.kv.put(request());
  const putLarge = () => client.kv.put({ key: key(), value: Buffer.alloc(below(8) ? 70_000 : 1_200_000, "large") });
  const remove = () => client.kv.deleteRange({ key: key() });
  const removeRange = () => {
    const start = `${folder()}k${below(6)}`;
    return client.kv.deleteRange({ key: Buffer.from(start, "latin1"), range_end: Buffer.from(`${start}~`, "latin1") });
  };
  const transact = () => {
    const names = new Map(Array.from({ length: 8 }, key).map((name) => [name.toString("latin1"), name]));
    const success = [...names.values()].map((name) =>
      below(4) ? { request_put: request(name) } : { request_delete_range: { key: name } },
    );
    return client.kv.txn({ success });
  };
  const grant = async () => {
    // Clients may choose ids, also small and negative ones.
    const chosen = pick([0, 0, granted.length + 1, -granted.length - 1]);
    const { ID, TTL } = await client.leaseClient.leaseGrant({ ID: chosen, TTL: 3000 + below(1000) });
    granted.push([BigInt(ID), Number(TTL)]);
    held.push(ID);
    await client.kv.put({ ...request(), lease: ID });
  };
  const revoke = () => held.length > 3 && client.leaseClient.leaseRevoke({ ID: held.splice(below(held.length), 1)[0] });
  const steps = [put, put, put, put, remove, removeRange, transact, transact, grant, grant, revoke, putLarge];

  const caughtUp = async () => {
    const revision = Number((await client.kv.range({ key: Buffer.of(0) })).header.revision);
    await until("the watch had caught up", () => changes.at(-1)?.revision === revision);
    return revision;
  };
  return {
    member,
    client,
    changes,
    granted,
    below,
    caughtUp,
    observe: () => caughtUp().then(() => observe({ member, client })),
    async write(count) {
      for (let step = 0; step < count; step++) await pick(steps)();
    },
    /** `back` revisions below the newest. */
    async compact(back = 0) {
      const revision = (await caughtUp()) - back;
      await client.kv.compact({ revision, physical: true });
      return revision;
    },
    async save() {
      const path = join(world.folder("saved"), "snapshot.db");
      await member.ctl("snapshot", "save", path);
      return path;
    },
    /** As a rebuild's `changes`. Batches split revisions, and their buffers are spoilt as soon as is allowed. */
    changesTo: (revision) =>
      async function* (after) {
        const wanted = changes.filter((change) => change.revision > after && change.revision <= revision);
        yield { changes: [], leases: granted.filter((_, index) => index % 2 === 0) };
        while (wanted.length > 0) {
          const batch = wanted.splice(0, 1 + below(9)).map((each) => ({ ...each, bytes: Buffer.from(each.bytes) }));
          yield { changes: batch, leases: [] };
          for (const { bytes } of batch) bytes.fill(0);
        }
        yield { changes: [], leases: granted.filter((_, index) => index % 2 === 1) };
      },
  };
}

/** Rebuilds, and has the product's reader and stock etcdutl check the file. */
export async function rebuild(world, job) {
  const output = join(world.folder("rebuilt"), "snapshot.db");
  const { sha256, compactedRevision } = await rebuildDatabase({ ...job, output }, never);
  const bytes = readFileSync(output);
  expect([digest(bytes.subarray(0, -32)), bytes.subarray(-32).toString("hex")]).toEqual([sha256, sha256]);
  expect(statSync(output).mode & 0o777).toBe(0o600);
  const facts = await inspectDatabase(output, never);
  expect(facts).toMatchObject({ revision: job.raiseTo ?? job.revision, compactedRevision, dbSizeInUse: facts.dbSize });
  const status = JSON.parse(await world.must("etcdutl", ["snapshot", "status", output, "-w", "json"]));
  expect(status.totalSize).toBe(facts.dbSize);
  return output;
}

/** Restores a file with stock etcdutl, and starts an etcd on it. */
export async function boot(world, path, binary, flags = []) {
  const member = await EtcdMember.create(world, "restored", { binary });
  await world.must("etcdutl", [
    "snapshot",
    "restore",
    path,
    `--data-dir=${member.dataDir}`,
    `--name=${member.name}`,
    `--initial-cluster=${member.name}=${member.peerUrl}`,
    `--initial-advertise-peer-urls=${member.peerUrl}`,
    ...flags,
  ]);
  member.options.flags = ["--heartbeat-interval=20", "--election-timeout=200"];
  await member.launch([member]).healthy();
  const client = member.client();
  world.defer(() => client.close());
  return { member, client };
}

/** Makes bbolt split, merge and free the pages that it did not write itself, and checks what is left. */
export async function expectUsable(world, { member, client }) {
  const { header } = await client.kv.range({ key: Buffer.of(0) });
  const put = await client.kv.put({ key: Buffer.from("/after"), value: Buffer.from("restore") });
  expect(Number(put.header.revision)).toBe(Number(header.revision) + 1);
  const removed = await client.kv.deleteRange({ key: Buffer.from("/b"), range_end: Buffer.of(0) });
  await client.kv.compact({ revision: removed.header.revision, physical: true });
  const path = join(world.folder("used"), "snapshot.db");
  await member.ctl("snapshot", "save", path);
  expect((await inspectDatabase(path, never)).keys).toBe(1);
  await client.maintenance.defragment();
  expect(await client.getAll().strings()).toEqual({ "/after": "restore" });
}
