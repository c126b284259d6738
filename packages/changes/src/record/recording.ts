import { type Failure, type Gap, iso, type RecorderState, toFailure } from "@etcdward/contracts";
import type { EtcdClient } from "@etcdward/etcd";
import type { NodeContext } from "@etcdward/node";
import { repeat, sleep, together } from "@etcdward/runtime";
import { Bases } from "./bases.ts";
import { Follower, type Mark } from "./follow.ts";
import type { Position } from "./segment-file.ts";
import { SegmentLog } from "./segment-log.ts";
import type { Shipment, Spool } from "./spool.ts";
import type { Hints } from "./standby.ts";
import { byRevision, positionOf } from "./starting.ts";

const [FIRST_HASH_MS, HASH_EVERY_MS] = [3000, 300_000];
const SIGHT_EVERY_MS = 5000;

export interface RecordingOptions extends Pick<Hints, "isEstranged"> {
  context: NodeContext;
  spool: Spool;
  onTaken(this: void): void;
  /** The state has changed in more than its position. */
  onChange(this: void): void;
}

/** The recording of one timeline by this process. */
export class Recording {
  /** Its position is what was known to be stored at the start. `stateIn` has the present one. */
  readonly state: RecorderState;
  readonly log: SegmentLog;
  readonly #options: RecordingOptions;
  readonly #bases: Bases;
  readonly #startedAtMs = Date.now();
  #follower: Follower | undefined;
  #inSyncAtMs = 0;

  /** `from` may be ahead of the state, by what waits in the spool. */
  constructor(options: RecordingOptions, state: RecorderState, from: Position) {
    const { context, spool, onTaken } = options;
    this.#options = options;
    this.state = state;
    this.log = new SegmentLog(context, spool, from);
    const hooks = { onTaken, onChange: () => this.changed(), onGap: (gap: Gap) => this.noteGap(gap) };
    this.#bases = new Bases(context, state, this.log, spool, hooks);
  }

  stateIn({ stored }: Shipment): RecorderState {
    const first = positionOf(this.state);
    const { last, digest, untilMs } =
      stored?.timeline === first.timeline && byRevision(stored, first) > 0 ? stored : first;
    return { ...this.state, last, digest, until: iso(untilMs) };
  }

  /** As the destination that is furthest has it. */
  get furthest(): RecorderState {
    const states = this.#options.spool.shipments.map((each) => this.stateIn(each));
    return states.sort((a, b) => byRevision(positionOf(a), positionOf(b))).at(-1) ?? this.state;
  }

  get failure(): Failure | undefined {
    return this.#bases.failure;
  }

  /** How long the oldest write that cannot be restored yet has been waiting. */
  get behindForMs(): number {
    const { isRestorable, last, until } = this.furthest;
    if (!isRestorable) return Math.max(0, Date.now() - this.#startedAtMs);
    const mark = this.#follower?.mark;
    const isIdle = mark !== undefined && Math.max(mark.revision, this.log.last) <= last;
    if (isIdle) this.#inSyncAtMs = mark.atMs;
    const sinceMs = Date.now() - Math.max(this.#inSyncAtMs, Date.parse(until));
    return isIdle && sinceMs < SIGHT_EVERY_MS ? 0 : Math.max(0, sinceMs);
  }

  /** Has the state written soon, to this disk and to each destination. */
  changed() {
    this.#follower?.markSoon();
    for (const { bells } of this.#options.spool.shipments) bells.stored.ring();
    this.#options.onChange();
  }

  async noteGap(gap: Gap) {
    const { log, outbox } = this.#options.context;
    this.state.gap = gap;
    const what =
      gap.cause === "Lost" ? "are missing or damaged in every destination" : "were compacted before they were recorded";
    const failure = {
      reason: gap.cause,
      message: `the changes after revision ${gap.afterRevision} ${what}, so no moment up to revision ${gap.untilRevision} can be restored`,
      remedy: "See `etcdward timeline` for the moments that can.",
    };
    log.warn({ reason: failure.reason }, failure.message);
    await outbox.add({ type: "changes.gap", data: { ...gap, timeline: this.state.timeline, ...failure } });
    this.changed();
  }

  /** For as long as one watch lasts. Throws what ended it. */
  async follow(etcd: EtcdClient, first: Mark, stop: AbortSignal) {
    const { log } = this;
    const isCheckable = log.last <= 1 || (await etcd.hasRevision(log.last - 1, stop));
    const follower = (this.#follower = new Follower(this.#options.context, etcd, log, first, isCheckable));
    await together(stop, [
      (signal) => follower.run(signal),
      (signal) => this.#bases.take(etcd, signal),
      (signal) => this.#bases.audit(signal),
      (signal) => this.#keepHashing(etcd, signal),
      (signal) => this.#keepSight(etcd, signal),
    ]);
  }

  /** Often at first, so that a drill soon has something to compare with. */
  #keepHashing(etcd: EtcdClient, signal: AbortSignal) {
    const { log, state } = this;
    const rounds = { what: "asking etcd for its hash", log: this.#options.context.log, everyMs: HASH_EVERY_MS };
    let everyMs = FIRST_HASH_MS;
    return repeat(signal, rounds, async () => {
      if (!state.base || log.hash?.revision === log.sealed.last) return FIRST_HASH_MS;
      everyMs = Math.min(HASH_EVERY_MS, 2 * everyMs);
      // etcd has no hash of a revision that it has just compacted.
      log.hash = await etcd
        .hash(log.sealed.last, signal)
        .catch((error: unknown) => (/compacted/.test(toFailure(error).message) ? log.hash : Promise.reject(error)));
      this.#follower?.markSoon();
      return everyMs;
    });
  }

  /** A raft index below the highest that was seen shows a restore. Ends when the member has left the cluster. */
  async #keepSight(etcd: EtcdClient, signal: AbortSignal) {
    const { state } = this;
    for (; !signal.aborted && !this.#options.isEstranged(); await sleep(SIGHT_EVERY_MS, signal)) {
      const status = await etcd.status(signal).catch(() => undefined);
      if (status?.clusterId === state.clusterId) state.raftIndex = Math.max(state.raftIndex, status.raftIndex);
    }
  }
}
