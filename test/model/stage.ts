// Two hosts, two destinations and an etcd, and the product's operations on them, called as the direct CLI calls them.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import * as backups from "@etcdward/backups";
import { loadConfig, variableOf } from "@etcdward/config";
import { openNode, saveSnapshot, sweepDisk, Uploader } from "@etcdward/node";
import { verifySnapshot } from "@etcdward/recovery";
import { Destination } from "@etcdward/store";
import { MemoryStore } from "../harness/memory-store.ts";
import { clock, runToEnd } from "./clock.ts";
import { entries, wipeDisks } from "./memory-disk.ts";
import { DAY, DESTINATIONS, FORMER_LINEAGES_MS, GRACE_MS, MINUTE } from "./steps.ts";

const SAMPLE = new URL("../samples/v1/bucket/on-demand-cp-1-1798210782", import.meta.url);
const DATABASE = readFileSync(SAMPLE).subarray(0, -32);
const LOG = { debug() {}, info() {}, warn() {}, error() {} };
const onProgress = () => {};

// A save and a verify take buffers of megabytes, and collecting them would cost a fifth of the run. So each command
// gets those of the one before, with whatever they held.
const allocate = Buffer.allocUnsafeSlow.bind(Buffer);
const [spare, lent] = [[], []];
Buffer.allocUnsafeSlow = (size) => {
  if (size < 2 ** 20) return allocate(size);
  const at = spare.findIndex(({ length }) => length === size);
  lent.push(at < 0 ? allocate(size) : spare.splice(at, 1)[0]);
  return lent.at(-1);
};

const streams = [];
/** A real database, with a sector after it that makes each snapshot's bytes its own, and etcd's trailer. */
function streamOf(index) {
  const withTrailer = (bytes) => Buffer.concat([bytes, createHash("sha256").update(bytes).digest()]);
  return (streams[index] ??= withTrailer(Buffer.concat([DATABASE, Buffer.alloc(512, `${index} `)])));
}

/** A place shows what it holds without the product's help. */
class Bucket {
  everHeld = new Set();
  constructor(name, bucket, offsetMs) {
    Object.assign(this, { name, bucket, store: new MemoryStore(() => clock.trueMs + offsetMs) });
  }
  nowMs = () => this.store.nowMs();
  fileOf = (name) => this.store.objects.get(`prod/${name}`);
  tombstoneOf = (name) => this.fileOf(`.metadata/${name}.tombstone.json`)?.bytes;
  hasPin = (name) => this.fileOf(`.metadata/${name}.pin.json`) !== undefined;
  spoil(name, bytes) {
    const { metadata, storedAtMs } = this.fileOf(name);
    this.store.set(`prod/${name}`, bytes, metadata, storedAtMs);
  }
  fingerprint = () => this.store.writes;
}

class Disk {
  name = "local";
  everHeld = new Set();
  constructor(nowMs) {
    this.nowMs = nowMs;
  }
  fileOf(name) {
    const file = entries.get(`/node/snapshots/${name}`);
    return file && { bytes: file.bytes, storedAtMs: file.mtimeMs };
  }
  tombstoneOf = (name) => entries.get(`/node/tombstones/${name}.tombstone.json`)?.bytes;
  spoil(name, bytes) {
    entries.get(`/node/snapshots/${name}`).bytes = bytes;
  }
  fingerprint = () =>
    ["snapshots", "metadata", "tombstones"].map((each) => entries.get(`/node/${each}`)?.changed).join();
}

const configs = new Map();
async function configOf(host, keep, { s3, offsite }) {
  const key = [host, keep.local, keep.s3, keep.offsite, s3.bucket, offsite.bucket].join();
  if (configs.has(key)) return configs.get(key);
  const settings = {
    cluster: "prod",
    node: host,
    stateDir: `/${host}`,
    "snapshot.compression": "none",
    "reconcile.grace": `${GRACE_MS / MINUTE}m`,
    "retention.formerLineages": `${FORMER_LINEAGES_MS / DAY}d`,
    "retention.local": keep.local,
    "retention.keep": keep.s3,
    "s3.bucket": s3.bucket,
    "s3.folder": "prod",
    "destinations.offsite.type": "s3",
    "destinations.offsite.bucket": offsite.bucket,
    "destinations.offsite.folder": "prod",
    "destinations.offsite.retention.keep": keep.offsite,
  };
  const env = Object.fromEntries(Object.entries(settings).map(([name, value]) => [variableOf(name), String(value)]));
  configs.set(key, (await loadConfig({ file: null, env })).config);
  return configs.get(key);
}

export class Stage {
  skews = { node: 0, other: 0 };
  keep = { local: 2, s3: 1, offsite: 2 };
  disk = new Disk(() => clock.trueMs + this.skews.node);
  /** Two for each destination, which `move` changes between. */
  buckets = DESTINATIONS.flatMap((name, at) => [0, 1].map((n) => new Bucket(name, `${name}-${n}`, at ? -3000 : 2000)));
  all = [this.disk, ...this.buckets];
  /** By name, the places that the settings point to now. */
  places = { local: this.disk, s3: this.buckets[0], offsite: this.buckets[2] };
  etcd = { lineage: 1, clusterId: "c1", revision: 900_000, raftIndex: 950_000 };
  #saves = 0;

  constructor() {
    wipeDisks();
    clock.trueMs = Date.UTC(2030, 0, 1);
  }

  /** The places in a host's settings. The other host has no way to the node's disk. */
  placesOf = (host) => Object.values(this.places).filter((place) => host === "node" || place !== this.disk);

  /** Runs one command, in a context of its own as a new process would. */
  async #on(host, command) {
    spare.push(...lent.splice(0));
    clock.skewMs = this.skews[host];
    const config = await configOf(host, this.keep, this.places);
    const destinations = config.destinations.map((each) => new Destination(each, this.places[each.name].store));
    const context = openNode(config, LOG, { destinations, hasBus: false });
    return runToEnd(() => command(context, new AbortController().signal));
  }

  /** Lists without bringing a coming outage any nearer. */
  async list(host) {
    const left = this.buckets.map(({ store }) => store.requestsLeft);
    for (const { store } of this.buckets) store.requestsLeft = Infinity;
    const ending = await this.#on(host, backups.listStorage);
    this.buckets.forEach(({ store }, at) => (store.requestsLeft = left[at]));
    return ending;
  }

  async #save({ writes, force = false }) {
    const { etcd } = this;
    etcd.revision += writes;
    etcd.raftIndex += writes;
    const { clusterId, revision, raftIndex } = etcd;
    const bytes = streamOf(++this.#saves);
    const status = { version: "3.5.16", clusterId, memberId: "a1", leaderId: "a1", alarms: [], revision, raftIndex };
    const member = {
      status: async () => ({ ...status, appliedIndex: raftIndex, dbSize: bytes.length }),
      read: async () => revision,
      snapshot: async (take) => take([bytes], bytes.length - 32),
      [Symbol.dispose]() {},
    };
    const save = { id: `save-${this.#saves}`, series: "scheduled", force };
    const ending = await this.#on("node", (context, signal) =>
      saveSnapshot({ ...context, connect: () => member }, save, signal),
    );
    return { ...ending, bytes };
  }

  /**
   * Two snapshots always show a break between them, since each lineage's raft index is below every earlier one's.
   * `rewound` is a restore with no bump, after which writes have brought the revision back to where it was.
   */
  #breakHistory({ how }) {
    const lineage = this.etcd.lineage + 1;
    const raftIndex = 900_000 - lineage * 10_000;
    const revision = { restored: lineage * 1e9, rewound: this.etcd.revision }[how] ?? raftIndex - 5;
    const clusterId = how === "replaced" ? `c${lineage}` : this.etcd.clusterId;
    this.etcd = { lineage, clusterId, revision, raftIndex };
  }

  #damage({ how }, place, name) {
    const bytes = Buffer.from(place.fileOf(name).bytes);
    bytes[100]++;
    place.spoil(name, how === "cut" ? bytes.subarray(0, -100) : bytes);
  }

  /** Carries out a step on the snapshot `name`. A command gives `{ output }` or `{ error }`, anything else nothing. */
  async perform(step, name) {
    const { host = "node", dryRun = false, force = false } = step;
    const [place, by] = [this.places[step.place], `operator@${host}`];
    const on = (command) => this.#on(host, command);
    switch (step.do) {
      case "save":
        return this.#save(step);
      case "upload":
        return on(async (context, signal) => {
          const uploaded = await Promise.all(
            context.backlogs.map((each) => new Uploader(context, each).catchUp(signal)),
          );
          await backups.spreadOwnPins(context, signal);
          return { uploaded: uploaded.flat() };
        });
      case "pin":
      case "unpin":
      case "delete": {
        const request = { version: 1, action: step.do, names: [name], by, dryRun, force };
        return on((context, signal) => backups.changeSnapshots(backups.ownPlaces(context), request, signal));
      }
      case "prune":
        return on(async (context, signal) => {
          const places = backups.ownPlaces(context);
          return backups.prune(
            places,
            await backups.readPlaces(places, signal),
            { version: 1, by, dryRun },
            {},
            signal,
          );
        });
      case "tidy":
        return on(async (context, signal) => {
          await sweepDisk(context);
          return { results: await backups.pruneOwnDisk(context, { by, dryRun }, signal) };
        });
      case "copy": {
        const request = { to: step.to, names: name ? [name] : [], isClusterStated: true, by, dryRun, onProgress };
        return on((context, signal) => backups.copySnapshots(context, request, signal));
      }
      case "verify":
        return on((context, signal) =>
          verifySnapshot({ context, ref: name, isClusterStated: true, by, dryRun, onProgress, signal }),
        );
      case "damage":
        if (place.fileOf(name)) this.#damage(step, place, name);
        break;
      case "outage":
        if (!place) for (const { store } of this.buckets) store.isDown = true;
        else if (step.after === undefined) place.store.isDown = true;
        else Object.assign(place.store, { requestsLeft: step.after, losesReply: step.losesReply });
        break;
      case "deny":
        place.store.deniesDeletes = true;
        break;
      case "heal":
        for (const { store } of this.buckets)
          Object.assign(store, { isDown: false, deniesDeletes: false, requestsLeft: Infinity });
        break;
      case "retention":
        this.keep[step.place] = step.keep;
        break;
      case "move":
        this.places[step.place] = this.buckets.find((each) => each.name === step.place && each !== place);
        break;
      case "skew":
        this.skews[host] = step.ms;
        break;
      case "wait":
        clock.trueMs += step.ms;
        break;
      case "etcd":
        this.#breakHistory(step);
        break;
      default:
        throw new Error(`there is no step ${JSON.stringify(step.do)}`);
    }
    return undefined;
  }
}
