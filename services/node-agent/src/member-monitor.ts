import { isDeepStrictEqual } from "node:util";
import { newestManifest } from "@etcdward/backups";
import { Identity, type Observation } from "@etcdward/contracts";
import { Observer } from "@etcdward/etcd";
import { HighWaterMark, markOf, type NodeContext, positionOf } from "@etcdward/node";
import { Bell, readDocument, repeat, writeDocument } from "@etcdward/runtime";

/** A member in trouble is looked at again this soon, so that its recovery shows at once. */
const TROUBLE_INTERVAL_MS = 500;

/** Keeps looking at this node's member, and remembers on disk who it was and how far it had got. */
export class MemberMonitor {
  /** Ring it to look again now. */
  readonly bell = new Bell();
  readonly highWater: HighWaterMark;
  readonly #context: NodeContext;
  readonly #onLook: () => void;
  #latest: (() => Observation) | undefined;
  #observer: Observer | undefined;

  constructor(context: NodeContext, onLook: () => void) {
    this.#context = context;
    this.#onLook = onLook;
    this.highWater = new HighWaterMark(context.layout, context.config.etcd.endpoint);
  }

  get observation(): Observation | null {
    return this.#latest?.() ?? null;
  }

  activePeers = async (signal: AbortSignal) => this.#observer?.activePeers(signal);

  /** A node that is new, or has lost its state with its member, knows how far etcd had got only from the snapshots. */
  async #learnFromSnapshots(stop: AbortSignal) {
    const manifest = await newestManifest(this.#context, stop).catch(() => undefined);
    if (manifest) this.highWater.expect([markOf(manifest)]);
  }

  async run(stop: AbortSignal) {
    const { config, layout, log } = this.#context;
    const readStored = async () => (await readDocument(layout.identity, Identity).catch(() => undefined)) ?? null;
    using observer = new Observer(config.etcd, await readStored());
    this.#observer = observer;
    const learning = (await this.highWater.load()) || this.#learnFromSnapshots(stop);
    await repeat(
      stop,
      { what: "remembering the member", log, everyMs: config.health.interval, bell: this.bell },
      async () => {
        const before = this.observation?.failure?.reason;
        this.#latest = await observer.look(stop);
        const { identity, confirmed, contact, failure, ageMs } = this.#latest();
        this.highWater.see(positionOf(this.#latest()), ageMs);
        this.#onLook();
        if (failure && failure.reason !== before && contact !== "busy")
          log.warn({ reason: failure.reason, remedy: failure.remedy }, failure.message);
        else if (before && !failure) log.info({}, "the member answers again");
        // Read each time, so that a damaged file is mended while this process still knows who the member was.
        const stored = await readStored();
        // Not for every step of the raft index: the disk is etcd's too.
        if (identity && !isDeepStrictEqual({ ...identity, raftIndex: 0 }, { ...stored, raftIndex: 0 }))
          await writeDocument(layout.identity, identity);
        await this.highWater.sync(!confirmed);
        return confirmed && !this.highWater.isInDoubt
          ? config.health.interval
          : Math.min(config.health.interval, TROUBLE_INTERVAL_MS);
      },
    );
    await Promise.allSettled([learning, this.highWater.sync(true)]);
  }
}
