import { askEach } from "@etcdward/backups";
import { type Failure, type RecorderState, toFailure } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { outranks, reasonToRecord, type Takeover } from "@etcdward/policy";
import { sleep } from "@etcdward/runtime";
import { readRecorderState } from "@etcdward/store";

const LOOK_EVERY_MS = 1500;

/** What only the bus can tell. Without one, both are false. */
export interface Hints {
  isOtherRecording(): boolean;
  /** This node's member is not part of the cluster. */
  isEstranged(): boolean;
}

/** The newest word in any destination, or why none could be read. A silent one is not waited for. */
async function readNewestState({ config, destinations }: NodeContext, signal: AbortSignal) {
  const { answers, failures } = await askEach(
    destinations,
    (each, asking) => readRecorderState(each, config.cluster, asking),
    signal,
    { haveOne: true },
  );
  const newestFirst = (a: RecorderState, b: RecorderState) =>
    outranks(a, b)
      ? -1
      : outranks(b, a)
        ? 1
        : Number(b.released) - Number(a.released) || Date.parse(b.until) - Date.parse(a.until);
  const [state] = answers.flatMap(({ value }) => value ?? []).sort(newestFirst);
  return { state, failure: answers.length === 0 ? failures[0]?.error : undefined };
}

/** Watches whoever records, through the destinations alone, and says when this agent should take over. */
export class Standby {
  state: RecorderState | undefined;
  failure: Failure | undefined;
  readonly #context: NodeContext;
  readonly #hints: Hints;
  /** The first revision seen in etcd that the state has not reached, and when. */
  #behind: { revision: number; at: number } | undefined;

  constructor(context: NodeContext, hints: Hints) {
    this.#context = context;
    this.#hints = hints;
  }

  get behindForMs() {
    return this.#behind ? Math.round(performance.now() - this.#behind.at) : 0;
  }

  /** Once this agent has recorded steadily, what it saw before that is out of date. */
  forgetLag() {
    this.#behind = undefined;
  }

  #noteLag(revision: number) {
    const last = this.state?.isRestorable ? this.state.last : 0;
    if (this.#behind && (last >= this.#behind.revision || revision < this.#behind.revision)) this.forgetLag();
    if (revision > last) this.#behind ??= { revision, at: performance.now() };
  }

  /** `ownHolder` is that of this node's last recorder. Another agent may have the same node name, but never that. */
  async waitForTurn(ownHolder: string | undefined, signal: AbortSignal): Promise<Takeover | undefined> {
    const { config } = this.#context;
    using etcd = this.#context.connect();
    let [changedAt, seenAt] = [performance.now(), performance.now()];
    let wasBlind = false;
    let differsSince: number | undefined;
    for (; !signal.aborted; await sleep(LOOK_EVERY_MS, signal)) {
      const [read, status] = await Promise.all([
        readNewestState(this.#context, signal),
        etcd.status(signal, LOOK_EVERY_MS).catch((error: unknown) => void (this.failure = toFailure(error))),
      ]);
      if (!status) etcd[Symbol.dispose]();
      const before = this.state;
      if (!read.failure) {
        // The recorder could store nothing either, and gets its time afresh.
        if (wasBlind) changedAt = performance.now();
        seenAt = performance.now();
        // A destination that is behind, or was emptied, does not undo what this node knows.
        if (read.state && !(before && outranks(before, read.state))) this.state = read.state;
      }
      wasBlind = read.failure !== undefined;
      const { state } = this;
      if (JSON.stringify(state) !== JSON.stringify(before)) changedAt = performance.now();
      if (!status || status.learner || status.leaderId === null || this.#hints.isEstranged()) {
        [this.#behind, differsSince] = [undefined, undefined];
        continue;
      }

      this.failure = read.failure && toFailure(read.failure);
      this.#noteLag(status.revision);
      // A revision below the recorder's is that of a restored cluster, which has nobody recording it either.
      const isLevel = status.revision === state?.last && status.clusterId === state.clusterId;
      differsSince = isLevel ? undefined : (differsSince ?? performance.now());
      const reason = reasonToRecord({
        isOwn: state !== undefined && state.holder === ownHolder,
        flushIntervalMs: config.continuous.flushInterval,
        isBesideLeader: status.leaderId === status.memberId,
        state,
        unchangedForMs: performance.now() - changedAt,
        behindForMs: differsSince === undefined ? 0 : performance.now() - differsSince,
        blindForMs: read.failure ? performance.now() - seenAt : 0,
        isOtherRecording: this.#hints.isOtherRecording(),
      });
      if (reason) return reason;
    }
    return undefined;
  }
}
