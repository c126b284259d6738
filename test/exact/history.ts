// A random history on three members with an agent each, and etcd's own answer at every revision of it.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { listTimelines } from "@etcdward/changes";
import { loadConfig } from "@etcdward/config";
import { openNode } from "@etcdward/node";
import {
  Host,
  makeAgeKey,
  merge,
  QUIET,
  startEtcd,
  startMinio,
  bucketDestination,
  directoryDestination,
  until,
} from "../harness/index.ts";
import { seeded } from "../harness/seeded.ts";
import { base64, call, keysIn, revisionIn } from "./answers.ts";

const RECORDING = { continuous: { enabled: true, flushInterval: "500ms" } };
const LOG = { debug() {}, info() {}, warn() {}, error() {} };
export const never = new AbortController().signal;

/** Odd seeds encrypt into a bucket. Even ones use a plain directory, which makes a long run several times as quick. */
async function startStore(world, seed) {
  if (seed % 2 === 0) {
    const nas = directoryDestination(world);
    return { ...nas, settings: { destinations: { nas: nas.settings } } };
  }
  const [minio, key] = await Promise.all([startMinio(world), makeAgeKey(world)]);
  const s3 = await bucketDestination(world, minio);
  return { ...s3, settings: { s3: s3.settings, encryption: { recipients: [key.recipient], identityFile: key.file } } };
}

/** The life of the cluster between two restores. */
const newEra = () => ({
  startedAtMs: Date.now(),
  /** By revision: `keys`, and `isOwed` unless the recorder may have had no chance to see it. */
  states: new Map(),
  /** Linearizable reads, with the times between which each was served. */
  sightings: [],
  last: undefined,
  compacted: 0,
});

export class History {
  eras = [newEra()];
  /** By id: the granted `ttl`, and `isOwed` unless it may have been out of the recorder's reach. */
  leases = new Map();
  /** Set while a fault may cost changes. `risks` counts those stretches. */
  isRisky = true;
  risks = 0;
  #held = [];
  #newLeases = [];

  static async start(world, binary, seed) {
    const [members, store] = await Promise.all([startEtcd(world, { size: 3, binary }), startStore(world, seed)]);
    const hostWith = (own) => new Host(world, merge(QUIET, RECORDING, store.settings, own));
    const nodes = members.map((member) => ({
      member,
      host: hostWith({ node: member.name, etcd: { endpoint: member.endpoint } }),
    }));
    const rescuer = hostWith({});
    const context = openNode((await loadConfig({ file: rescuer.configFile, env: {} })).config, LOG, { hasBus: false });
    world.defer(() => context[Symbol.asyncDispose]());
    const history = Object.assign(new History(), {
      world,
      binary,
      nodes,
      store,
      context,
      ...seeded(`${binary} ${seed}`),
    });
    await Promise.all(nodes.map((node) => history.startAgent(node)));
    await history.settle();
    return history;
  }

  get era() {
    return this.eras.at(-1);
  }

  get #member() {
    return this.nodes.find(({ member }) => member.process.running).member;
  }

  startAgent = async (node) => void (node.agent = await node.host.serve("agent"));

  timelines = async () => (await listTimelines(this.context, "", true, never)).timelines;

  eraOf = ({ windows }) => this.eras.findLast(({ startedAtMs }) => startedAtMs <= Date.parse(windows[0].from));

  /** The node of the one agent that records, among those that can answer. */
  recorder() {
    return until("exactly one agent recording", async () => {
      const awake = this.nodes.filter(({ agent, isFrozen }) => agent.running && !isFrozen);
      const flags = await Promise.all(awake.map(({ agent }) => agent.metric("changes_recorder")));
      return flags.filter(Boolean).length === 1 && awake[flags.indexOf(1)];
    });
  }

  /** Has etcd say what it holds at each revision that is new, also those that an expiring lease made. */
  async look() {
    const { era } = this;
    await until("an answer from etcd", async () => {
      const askedAtMs = Date.now();
      const revision = await revisionIn(this.#member);
      era.sightings.push({ askedAtMs, answeredAtMs: Date.now(), revision, isOwed: !this.isRisky });
      for (let next = (era.last ?? revision - 1) + 1; next <= revision; era.last = next++)
        era.states.set(next, { keys: await keysIn(this.#member, next), isOwed: !this.isRisky });
      return true;
    });
    return era.last;
  }

  /** Waits until the present can be restored. From here on, every revision is owed. */
  async settle() {
    await this.recorder();
    const sinceMs = Date.now();
    await until("a write", () => call(this.#member, "kv/put", { key: base64("/settled") }));
    const wanted = await this.look();
    const window = await until(
      `revision ${wanted} being recorded`,
      async () => {
        const newest = (await this.timelines()).at(-1);
        const last = newest?.windows.at(-1);
        return last?.toRevision >= wanted && Date.parse(last.to) > sinceMs && this.eraOf(newest) === this.era && last;
      },
      120_000,
    );
    await this.recorder();
    await this.look();
    // The newest base may have been taken after that write.
    this.era.settled = window.toRevision;
    [this.isRisky, this.#newLeases] = [false, []];
  }

  #key = () => `${this.pick(["/pods/", "/events/", "\xff\0"])}${this.below(25)}`;

  #put(key = this.#key(), lease = this.below(3) ? undefined : this.pick(this.#held)) {
    const value = `${this.below(1e9)}`.repeat(this.pick([0, 1, 1, 1, 30, 200]));
    return { key: base64(key), value: base64(value), lease };
  }

  #range() {
    const start = this.#key().slice(0, -1) + this.below(3);
    return { key: base64(start), range_end: base64(`${start}~`) };
  }

  #transaction() {
    const keys = new Set(Array.from({ length: 2 + this.below(8) }, this.#key));
    const operation = (key) =>
      this.below(3) ? { request_put: this.#put(key) } : { request_delete_range: { key: base64(key) } };
    return { success: [...keys].map(operation) };
  }

  async #grant(send, kind) {
    // Clients may choose ids, also negative ones.
    const chosen = this.below(3) ? 0 : -this.leases.size - 1;
    const { ID, TTL } = await send("lease/grant", { ID: chosen, TTL: kind === "short" ? 2 : 3000 + this.below(999) });
    const lease = { ttl: Number(TTL), isOwed: kind === "long", kind };
    this.leases.set(ID, lease);
    this.#newLeases.push(lease);
    this.#held = [...this.#held.slice(-8), ID];
    await send("kv/put", this.#put(undefined, ID));
  }

  /** A write may fail, on a lease that has gone or in an election. Whatever etcd made of it is the truth. */
  async write(count = 10 + this.below(15)) {
    const send = (path, request) => call(this.#member, path, request);
    const revocable = () => this.#held.filter((id) => this.leases.get(id).kind === "revocable");
    const steps = [
      () => send("kv/put", this.#put()),
      () => send("kv/put", this.#put()),
      () => send("kv/txn", this.#transaction()),
      () => send("kv/txn", this.#transaction()),
      () => send("kv/deleterange", { key: base64(this.#key()) }),
      () => send("kv/deleterange", this.#range()),
      () => this.#grant(send, "long"),
      () => this.#grant(send, this.pick(["short", "short", "revocable"])),
      () => send("lease/revoke", { ID: this.pick(revocable()) ?? 1 }),
    ];
    for (let step = 0; step < count; step++) {
      await this.pick(steps)().catch(() => {});
      await this.look();
      // Spreads the writes over several segments.
      await pause(this.pick([0, 0, 5, 60]));
    }
  }

  async compact(revision) {
    if (revision <= this.era.compacted) return;
    this.era.compacted = revision;
    await call(this.#member, "kv/compaction", { revision, physical: true }).catch((error) => {
      if (!/has been compacted/.test(error.message)) throw error;
    });
  }

  risk() {
    this.isRisky = true;
    this.risks++;
  }

  /** A member that dies cannot say what the leases of its last changes were granted with. */
  async killMembers(members) {
    await Promise.all(members.map((member) => member.stop()));
    for (const lease of this.#newLeases) lease.isOwed = false;
  }

  /** Puts the cluster back to a snapshot with stock etcdutl, under the same names, so that its id stays. */
  async restore(flags) {
    const members = this.nodes.map(({ member }) => member);
    const file = join(this.world.folder("saved"), "snapshot.db");
    await this.#member.ctl("snapshot", "save", file);
    await this.write();
    await this.settle();
    this.risk();
    await this.write(5);
    await this.killMembers(members);
    const cluster = members.map(({ name, peerUrl }) => `${name}=${peerUrl}`).join(",");
    const restoreOne = ({ name, peerUrl, dataDir }) => {
      rmSync(dataDir, { recursive: true });
      const own = [`--name=${name}`, `--initial-advertise-peer-urls=${peerUrl}`, `--data-dir=${dataDir}`];
      return this.world.must("etcdutl", [
        "snapshot",
        "restore",
        file,
        `--initial-cluster=${cluster}`,
        ...own,
        ...flags,
      ]);
    };
    await Promise.all(members.map(restoreOne));
    this.eras.push(newEra());
    await Promise.all(members.map((member) => member.launch().healthy()));
    await this.look();
  }
}

/** Frozen until another agent has taken over. */
async function freeze(history, meanwhile) {
  const node = await history.recorder();
  node.agent.signal("SIGSTOP");
  node.isFrozen = true;
  await meanwhile();
  await history.recorder();
  await history.write(5);
  node.agent.signal("SIGCONT");
  node.isFrozen = false;
}

/** Each happens once in a history, between writes. Only those that call `risk` may cost a moment. */
export const FAULTS = {
  async "compaction at the newest revision"(history) {
    await history.compact(await history.look());
  },
  async defragmentation(history) {
    await history.compact(history.era.settled - history.below(5));
    for (const { member } of history.nodes) await Promise.all([member.ctl("defrag"), history.write(3)]);
  },
  async "leader change"(history) {
    const statuses = await Promise.all(history.nodes.map(({ member }) => call(member, "maintenance/status", {})));
    const at = statuses.findIndex(({ header, leader }) => header.member_id === leader);
    const targetID = statuses[(at + 1 + history.below(2)) % 3].header.member_id;
    // A busy machine may have had an election of its own just now.
    const moving = call(history.nodes.at(at).member, "maintenance/transfer-leadership", { targetID }).catch(() => {});
    await Promise.all([moving, history.write(5)]);
  },
  async "killed recorder"(history) {
    const node = await history.recorder();
    await node.agent.stop("SIGKILL");
    await history.write();
    await history.compact(history.era.settled);
    await history.startAgent(node);
  },
  "frozen recorder": (history) => freeze(history, () => history.write()),
  async "dead member"(history) {
    const { member } = await history.recorder();
    await history.killMembers([member]);
    await history.write();
    await member.launch().healthy();
  },
  async "store outage"(history) {
    history.store.down();
    await history.write(30);
    await history.compact(await history.look());
    await history.write();
    history.store.up();
  },
  async "compaction while nobody records"(history) {
    const node = await history.recorder();
    for (const state of history.era.states.entries().filter(([revision]) => revision > history.era.settled))
      state[1].isOwed = false;
    for (const sighting of history.era.sightings) if (sighting.revision >= history.era.settled) sighting.isOwed = false;
    history.risk();
    await node.agent.stop("SIGKILL");
    await history.write();
    await history.compact(await history.look());
    await history.startAgent(node);
  },
  restore: (history) => history.restore([]),
  "restore with a bump": (history) =>
    history.restore([`--bump-revision=${history.pick([20, 1000, 1e9])}`, "--mark-compacted"]),
};
