import {
  type Failure,
  type Gap,
  hasReason,
  iso,
  OperatorError,
  type RecorderState,
  toFailure,
} from "@etcdward/contracts";
import type { EtcdClient } from "@etcdward/etcd";
import type { NodeContext } from "@etcdward/node";
import { LONGEST_CATCH_UP } from "@etcdward/policy";
import { together, traced } from "@etcdward/runtime";
import { Announcer } from "./announcer.ts";
import { catchUpFromSnapshot } from "./catch-up.ts";
import { Recording, type RecordingOptions } from "./recording.ts";
import type { Position } from "./segment-file.ts";
import { byRevision, canFollow, chooseEnd, endsOf, newTimeline, positionOf, sight, type Sighting } from "./starting.ts";

/** A watch that breaks sooner than this is not tried again here: another agent may do better. */
const STEADY_MS = 2000;

export interface TermOptions extends RecordingOptions {
  holder: string;
}

/** One spell of being the recorder: from a takeover until another takes over, the member fails or the agent stops. */
export class Term {
  readonly #options: TermOptions;
  readonly #context: NodeContext;
  readonly #before: RecorderState | undefined;
  readonly #announcer: Announcer;
  readonly #startedAtMs = Date.now();
  #recording: Recording | undefined;

  constructor(options: TermOptions, before: RecorderState | undefined) {
    this.#options = options;
    this.#context = options.context;
    this.#before = before;
    this.#announcer = new Announcer(options.context, options.spool);
  }

  /** The state of whoever has taken over. */
  get successor() {
    return this.#announcer.successor;
  }

  get state(): RecorderState | undefined {
    return this.#recording?.furthest ?? this.#before;
  }

  get failure(): Failure | undefined {
    const failures = this.#options.spool.shipments.map(({ failure }) => failure);
    return this.#recording?.failure ?? (failures.every(Boolean) ? failures[0] : undefined);
  }

  get behindForMs(): number {
    return this.#recording?.behindForMs ?? Math.max(0, Date.now() - this.#startedAtMs);
  }

  /** Throws what kept it from going on. */
  async run(reason: string, stop: AbortSignal) {
    const current = () => this.#recording;
    const { shipments } = this.#options.spool;
    try {
      await together(stop, [
        (signal) => this.#record(reason, signal),
        ...shipments.map((each) => (signal: AbortSignal) => this.#announcer.keep(current, each, signal)),
      ]);
    } finally {
      await this.#recording?.log.merge();
      if (this.#recording && !this.successor) await this.#announcer.release(this.#recording);
    }
  }

  async #record(firstReason: string, signal: AbortSignal) {
    let isBroken = false;
    for (let reason: string | undefined = firstReason; !signal.aborted; reason = undefined) {
      using etcd = this.#context.connect();
      let followingSince = Infinity;
      try {
        const attributes = { reason: reason ?? "Resumed" };
        const started = await traced("start recording", attributes, () => this.#start(etcd, isBroken, reason, signal));
        if (!started) return;
        [isBroken, followingSince] = [false, performance.now()];
        await started.recording.follow(etcd, started.mark, signal);
      } catch (error) {
        signal.throwIfAborted();
        isBroken = hasReason(error, "HistoryDiffers");
        if (!isBroken && performance.now() - followingSince < STEADY_MS) throw error;
        const { message, ...details } = toFailure(error);
        this.#context.log.info(details, `recording starts again: ${message}`);
      }
    }
  }

  /** Goes on with the timeline, or begins one. Undefined if another agent has begun one at the same moment. */
  async #start(etcd: EtcdClient, isBroken: boolean, reason: string | undefined, signal: AbortSignal) {
    const context = this.#context;
    if (this.#options.isEstranged())
      throw new OperatorError("this node's member is not part of the cluster", {
        reason: "OtherCluster",
        remedy: "See `etcdward status`.",
      });
    const known = this.#recording?.state ?? this.#before;
    const ends = this.#recording
      ? [this.#recording.log.sealed]
      : known
        ? await endsOf(context, this.#options.spool, known, signal)
        : [];
    let sighting = await sight(etcd, signal);
    const furthest = ends.at(-1);
    const isSame = known && furthest && !isBroken && canFollow(known, furthest, sighting);
    const end = isSame ? await chooseEnd(etcd, ends, sighting, signal) : undefined;
    let recording = known && end && (this.#recording ?? this.#begin(end, sighting, known));
    if (recording && sighting.mark.revision - recording.log.last > LONGEST_CATCH_UP) {
      if (!(await this.#catchUp(recording, signal))) recording = undefined;
      sighting = await sight(etcd, signal);
    }

    if (!recording) {
      await this.#recording?.log.merge();
      const from = newTimeline(context.config.cluster, known?.timeline, sighting);
      const gap = isSame ? gapBetween(furthest, from) : undefined;
      const kept = known && { ...known, base: undefined, isRestorable: false, gap: gap ?? known.gap };
      recording = this.#begin(from, sighting, kept);
      if (!(await this.#announcer.claim(recording, signal))) return undefined;
      if (gap) await recording.noteGap(gap);
      reason = known ? (gap ? "Gap" : "NewHistory") : reason;
    }
    if (reason) {
      const data = { timeline: recording.state.timeline, revision: recording.log.last, reason };
      context.log.info(data, "recording changes");
      await context.outbox.add({ type: "changes.recording", data });
    }
    return { recording, mark: sighting.mark };
  }

  /** False if etcd has compacted the changes meanwhile. */
  #catchUp({ log }: Recording, signal: AbortSignal) {
    return traced("catch up", {}, () => catchUpFromSnapshot(this.#context, log, signal)).then(
      () => true,
      (error: unknown) => (hasReason(error, "Compacted", "Gap") ? false : Promise.reject(error)),
    );
  }

  #begin(from: Position, { clusterId, raftIndex }: Sighting, known: RecorderState | undefined) {
    // Whatever lies between the two may be in this spool alone.
    const stated = known?.timeline === from.timeline ? positionOf(known) : from;
    const { timeline, last, digest, untilMs } = byRevision(stated, from) < 0 ? stated : from;
    const state: RecorderState = {
      version: 1,
      isRestorable: false,
      ...known,
      term: this.#recording?.state.term ?? (known?.term ?? 0) + 1,
      holder: this.#options.holder,
      node: this.#context.config.node,
      released: false,
      timeline,
      clusterId,
      raftIndex,
      last,
      digest,
      until: iso(untilMs),
    };
    this.#recording = new Recording(this.#options, state, from);
    this.#recording.changed();
    return this.#recording;
  }
}

const gapBetween = (end: Position, start: Position): Gap => ({
  cause: "Compacted",
  afterRevision: end.last,
  untilRevision: start.last,
  from: iso(end.untilMs),
  until: iso(start.untilMs),
});
