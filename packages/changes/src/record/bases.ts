import { BASE_SERIES, type Failure, type Gap, iso, OperatorError, type RecorderState } from "@etcdward/contracts";
import type { EtcdClient } from "@etcdward/etcd";
import { destinationsWith, type NodeContext, pruneLocalBases, takeOnce } from "@etcdward/node";
import { type BaseReason, reasonForBase } from "@etcdward/policy";
import { repeat, traced } from "@etcdward/runtime";
import { Audit } from "./audit.ts";
import type { SegmentLog } from "./segment-log.ts";
import type { Spool } from "./spool.ts";

const LOOK_EVERY_MS = 500;
const USERS_EVERY_MS = 3000;
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [2000, 1_800_000];

type State = Pick<RecorderState, "timeline" | "base" | "isRestorable" | "gap">;

interface Hooks {
  /** The state has changed. */
  onChange(): void;
  onTaken(): void;
  onGap(gap: Gap): Promise<void>;
}

/** Sees to it that each destination has a base of one timeline, from which its newest change can be reached. */
export class Bases {
  failure: Failure | undefined;
  readonly #context: NodeContext;
  readonly #state: State;
  readonly #log: SegmentLog;
  readonly #audit: Audit;
  readonly #hooks: Hooks;
  readonly #users: { revision?: string; raftIndex?: number; at: number } = { at: -Infinity };
  #bytesAtBase = 0;
  #isStranded = false;
  #lost: Pick<Gap, "afterRevision" | "from"> | undefined;
  /** Bases in a row that failed, or did not help. Each doubles the pause before the next. */
  #inVain = 0;
  #triedAt = -Infinity;

  constructor(context: NodeContext, state: State, log: SegmentLog, spool: Spool, hooks: Hooks) {
    this.#context = context;
    this.#state = state;
    this.#log = log;
    this.#audit = new Audit(context, spool, log.sealed);
    this.#hooks = hooks;
  }

  /** The signal must abort when the watch ends: only while that lasts is a snapshot sure to be of this timeline. */
  take(etcd: EtcdClient, signal: AbortSignal) {
    const { config, log, disk, destinations } = this.#context;
    const state = this.#state;
    return repeat(signal, { what: "taking a base", log, everyMs: LOOK_EVERY_MS }, async () => {
      if (state.base && !state.isRestorable && (await destinationsWith(disk, state.base.name, destinations)).length > 0)
        this.#setRestorable();
      await this.#lookAtUsers(etcd, signal);
      const reason = reasonForBase({
        base: state.base,
        revision: this.#log.last,
        bytes: this.#log.sealedBytes - this.#bytesAtBase,
        authRevision: this.#users.revision,
        isStranded: this.#isStranded,
        windowMs: config.continuous.window,
        nowMs: Date.now(),
      });
      const pauseMs = Math.min(LONGEST_PAUSE_MS, SHORTEST_PAUSE_MS * 2 ** this.#inVain);
      if (reason && performance.now() - this.#triedAt > pauseMs)
        await traced("take a base", { timeline: state.timeline, reason }, () => this.#takeOne(reason, signal));
    });
  }

  #setRestorable() {
    this.#state.isRestorable = true;
    this.#hooks.onChange();
  }

  async #takeOne(reason: BaseReason, signal: AbortSignal) {
    const context = this.#context;
    const state = this.#state;
    const [id, bytes, authRevision] = [
      `${BASE_SERIES}@${iso(Date.now())}`,
      this.#log.sealedBytes,
      this.#users.revision,
    ];
    const base = { timeline: state.timeline, folder: context.config.continuous.folder };
    const taken = await takeOnce(context, { id, series: BASE_SERIES, force: true, base }, signal).finally(() => {
      this.#triedAt = performance.now();
      return context.journal.forget(id);
    });
    this.#inVain = "answer" in taken || reason === "Stranded" ? this.#inVain + 1 : 0;
    if ("answer" in taken) {
      const { reason: why = "Internal", message = "", remedy = "" } = taken.answer;
      this.failure = { reason: why, message: `no base can be taken: ${message}`, remedy };
      throw new OperatorError(message, this.failure);
    }
    const { name, finishedAt: at, base: facts } = taken.manifest;
    state.base = { name, revision: facts?.untilRevision ?? 0, at, authRevision };
    context.log.info({ snapshot: name, timeline: state.timeline, reason }, "took a base");
    const lost = this.#lost;
    [this.failure, this.#lost, this.#isStranded, this.#bytesAtBase] = [undefined, undefined, false, bytes];
    if (lost) await this.#hooks.onGap({ ...lost, cause: "Lost", untilRevision: state.base.revision, until: at });
    this.#hooks.onTaken();
    this.#hooks.onChange();
  }

  /** Finds a base or a segment that has been deleted, found damaged, or dropped from a full spool. */
  audit(signal: AbortSignal) {
    const context = this.#context;
    const rounds = { what: "checking the recorded changes", log: context.log, everyMs: LOOK_EVERY_MS };
    return repeat(signal, rounds, async () => {
      const { base } = this.#state;
      if (!base || !this.#audit.isDue) return;
      const verdict = await this.#audit.run(base, signal);
      if (verdict && this.#state.base === base) {
        [this.#isStranded, this.#lost] = [verdict.isStranded, verdict.lost];
        if (!verdict.isStranded) this.#inVain = 0;
        if (verdict.isRestorable && !this.#state.isRestorable) this.#setRestorable();
      }
      await pruneLocalBases(context, signal);
    });
  }

  /** To ask for it takes an entry of the raft log, so that is done only when there have been others. */
  async #lookAtUsers(etcd: EtcdClient, signal: AbortSignal) {
    const users = this.#users;
    if (performance.now() - users.at < USERS_EVERY_MS) return;
    users.at = performance.now();
    try {
      const { raftIndex } = await etcd.status(signal);
      if (raftIndex === users.raftIndex) return;
      users.revision = await etcd.authRevision(signal);
      users.raftIndex = raftIndex + 1;
    } catch {
      // etcd 3.4 cannot tell, and any other fault shows in the watch.
    }
  }
}
