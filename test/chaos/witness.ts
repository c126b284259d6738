// Records what happens, from outside the services: in the bucket, on the disks, on the wire to etcd, and on the health routes.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { zstdDecompressSync } from "node:zlib";
import { program } from "../harness/index.ts";
import { lineageIn } from "./upheavals.ts";

/** Long enough for a fault to strike in the middle. */
const DEFRAGMENT_MS = 700;

export const emptyHistory = () => ({
  writes: 0,
  faults: [],
  commands: [],
  copies: [],
  deletions: [],
  calls: [],
  verdicts: [],
  listings: [],
  crashes: [],
  plainUploads: [],
  proven: {},
});

/** With stock age, and by the file's name alone. */
export function plainOf(name, bytes, key) {
  const options = { input: bytes, maxBuffer: Infinity, stdio: "pipe" };
  const packed = name.endsWith(".age") ? execFileSync(program("age"), ["-d", "-i", key.file], options) : bytes;
  return name.includes(".zst") ? zstdDecompressSync(packed) : packed;
}

/** By digest, so that copies with the same bytes are opened once. */
const opened = new Map();

function lookInside(name, bytes, key) {
  const digest = hash("sha256", bytes);
  try {
    if (opened.has(digest)) return opened.get(digest);
    const plain = plainOf(name, bytes, key);
    const whole = plain.length > 32 && hash("sha256", plain.subarray(0, -32), "buffer").equals(plain.subarray(-32));
    return opened.set(digest, { whole, lineage: lineageIn(plain) }).get(digest);
  } catch {
    return { whole: false };
  }
}

export async function snapshotsIn(bucket) {
  const { Contents = [] } = await bucket.send("ListObjectsV2", { Prefix: "prod/", Delimiter: "/" });
  return Contents.map(({ Key }) => Key.slice("prod/".length));
}

/** The places that are folders: each node's disk, and the share. */
export const foldersOf = ({ nodes, share }) =>
  [
    ...Object.entries(nodes).map(([holder, { host }]) => ({
      holder,
      path: host.snapshotDir,
      folder: host.snapshotDir,
      manifests: join(host.settings.stateDir, "metadata"),
      tombstones: join(host.settings.stateDir, "tombstones"),
    })),
    {
      holder: "nas",
      ...share,
      manifests: join(share.folder, ".metadata"),
      tombstones: join(share.folder, ".metadata"),
    },
  ].map((place) => ({
    ...place,
    present: existsSync(place.folder) ? readdirSync(place.folder).filter((name) => !/^(\.|changes$)/.test(name)) : [],
  }));

const sighting = (holder, name, bytes, manifest, key) => ({
  holder,
  name,
  seenAt: Date.now(),
  ...lookInside(name, bytes, key),
  matchesManifest: manifest?.sha256 === hash("sha256", bytes),
  node: manifest?.node,
  series: manifest?.series,
  point: manifest?.restorePoint,
  createdAt: Date.parse(manifest?.createdAt),
  revision: manifest?.etcd.revision,
  quorum: manifest?.etcd.quorum,
  timeline: manifest?.base?.timeline,
  windowFrom: manifest?.base?.untilRevision,
});

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);
const ifThere = (reading) => reading.catch((error) => (error.name === "NoSuchKey" ? undefined : Promise.reject(error)));

export class Witness {
  constructor(stage, history) {
    Object.assign(this, { stage, history });
    for (const [node, { proxy }] of Object.entries(stage.nodes)) this.#watchEtcd(node, proxy);
  }

  #known = (holder, name) =>
    this.history.copies.find((copy) => copy.holder === holder && copy.name === name && !copy.goneAt);

  #announce(moment, node) {
    for (const each of [moment, "any step"])
      for (const name of [each, `${each} ${node}`]) this.stage.moments.emit(name);
  }

  /** A member answers no Status while it defragments, so the proxy holds those back for as long as it holds the answer. */
  #watchEtcd(node, proxy) {
    let held = Promise.resolve();
    proxy.before = (method) => {
      if (["Snapshot", "Defragment"].includes(method)) this.#announce(method, node);
      return method === "Status" ? held : undefined;
    };
    proxy.alter = async (method) => {
      if (method !== "Defragment") return;
      const call = proxy.calls.findLast((each) => each.method === method);
      await (held = pause(DEFRAGMENT_MS));
      call.finishedAt = Date.now();
    };
    this.history.calls.push({ node, calls: proxy.calls });
  }

  /** No object leaves the bucket unseen: a deletion passes only after a look at the object and at what stands beside it. */
  async beforeS3Call(call) {
    const [, name] = /^\/[^/]+\/prod\/([^./][^/]*)$/.exec(call.path) ?? [];
    const data = name ? "upload" : call.path.includes(".changes.") && !call.path.endsWith(".damaged") && "segment";
    const written = /\.(manifest|tombstone|pin)\.json$/.exec(call.path)?.[1] ?? data;
    if (call.method === "PUT" && data && !call.path.endsWith(".age"))
      this.history.plainUploads.push({ path: call.path, at: call.sentAt });
    const moment = call.method === "PUT" ? written : call.method === "DELETE" && name && "deletion";
    if (moment) this.#announce(moment, /cp-\d/.exec(call.path)?.[0]);
    if (call.method !== "DELETE" || !name || call.query.has("uploadId")) return;
    const present = await this.lookAtBucket();
    const copy = present.includes(name) && this.#known(null, name);
    if (!copy) return;
    const tombstone = await ifThere(this.stage.bucket.json(`prod/.metadata/${name}.tombstone.json`));
    copy.doomedAt ??= Date.now();
    this.history.deletions.push({ holder: null, name, at: Date.now(), reason: tombstone?.reason, present });
  }

  async lookAtBucket() {
    const { bucket } = this.stage;
    const askedAt = Date.now();
    const names = await snapshotsIn(bucket);
    for (const name of names.filter((each) => !this.#known(null, each))) {
      // The manifest first, since it is deleted last.
      const manifest = await ifThere(bucket.json(`prod/.metadata/${name}.manifest.json`));
      const object = await ifThere(bucket.send("GetObject", { Key: `prod/${name}` }));
      const bytes = object && Buffer.from(await object.Body.transformToByteArray());
      if (bytes && !this.#known(null, name))
        this.history.copies.push(sighting(null, name, bytes, manifest, this.stage.key));
    }
    for (const copy of this.history.copies)
      if (copy.holder === null && copy.seenAt < askedAt && !names.includes(copy.name)) copy.goneAt ??= Date.now();
    return names;
  }

  lookAtDisks() {
    for (const { holder, folder, manifests, tombstones, present } of foldersOf(this.stage)) {
      for (const name of present.filter((each) => !this.#known(holder, each))) {
        try {
          const manifest = readJson(join(manifests, `${name}.manifest.json`));
          this.history.copies.push(sighting(holder, name, readFileSync(join(folder, name)), manifest, this.stage.key));
        } catch (error) {
          if (error.code !== "ENOENT") throw error;
        }
      }
      for (const copy of this.history.copies.filter(
        (each) => each.holder === holder && !each.goneAt && !present.includes(each.name),
      )) {
        copy.goneAt = Date.now();
        this.history.deletions.push({ holder, name: copy.name, at: copy.goneAt, present });
      }
      for (const deletion of this.history.deletions.filter((each) => each.holder === holder))
        deletion.reason ??= readJson(join(tombstones, `${deletion.name}.tombstone.json`))?.reason;
    }
  }

  async #lookAtVerdicts() {
    const from = Date.now();
    const { members } = await this.stage.ask("/api/v1/status");
    const ready = members.filter((member) => member.ready).map(({ node }) => node);
    this.history.verdicts.push({ from, until: Date.now(), ready });
  }

  async #lookAtInventory() {
    const from = Date.now();
    const { snapshots, warnings = [] } = await this.stage.ask("/api/v1/snapshots");
    const stored = snapshots.filter(({ copies }) => copies.some(({ location }) => location.startsWith("s3:")));
    for (const { name, provenAt } of snapshots) if (provenAt) this.history.proven[name] = provenAt;
    this.history.listings.push({
      from,
      until: Date.now(),
      warnings: warnings.map(({ reason }) => reason),
      names: stored.map(({ name }) => name),
    });
  }

  /** A server that is down at the moment is no news. */
  run(signal) {
    const every = async (ms, look) => {
      for (; !signal.aborted; await pause(ms)) await look();
    };
    const quietly = (look) => () => look().catch(() => {});
    return Promise.all([
      every(100, () => this.lookAtDisks()),
      every(
        1500,
        quietly(() => this.lookAtBucket()),
      ),
      every(
        300,
        quietly(() => this.#lookAtVerdicts()),
      ),
      every(
        700,
        quietly(() => this.#lookAtInventory()),
      ),
    ]);
  }
}
