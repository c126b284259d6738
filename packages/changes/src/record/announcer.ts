// The recorder's state in each destination: how the others know that it is at work, and how it learns that it is not.
import { askEach } from "@etcdward/backups";
import { RecorderState } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { outranks, STATE_EVERY_MS } from "@etcdward/policy";
import { Scope, sleep } from "@etcdward/runtime";
import { readRecorderState, writeRecorderState } from "@etcdward/store";
import type { Recording } from "./recording.ts";
import type { Shipment, Spool } from "./spool.ts";

/** A recorder that stores nothing must still find out that it has been replaced. */
const LOOK_EVERY_MS = 15_000;
/** Two agents may both find no claim, and the weaker may write last. The stronger then has a round to write again. */
const CLAIM = { rounds: 3, apartMs: 600 };
const FAREWELL_MS = 3000;

/** What the others wait for. The raft index moves by itself. */
const gistOf = (state: RecorderState | undefined) =>
  state ? JSON.stringify(RecorderState.parse({ ...state, raftIndex: 0 })) : "";

export class Announcer {
  /** The state of whoever has taken over. */
  successor: RecorderState | undefined;
  readonly #context: NodeContext;
  readonly #spool: Spool;

  constructor(context: NodeContext, spool: Spool) {
    this.#context = context;
    this.#spool = spool;
  }

  /** Writes the state, unless another agent has taken over. Returns what the destination then says. */
  async #assert(recording: Recording, shipment: Shipment, signal: AbortSignal) {
    const { cluster } = this.#context.config;
    const { state } = recording;
    const other = await readRecorderState(shipment.destination, cluster, signal);
    if (other && outranks(other, state)) {
      const hasLeft = other.released && other.timeline === state.timeline && !state.released;
      if (!hasLeft) return (this.successor = other);
      state.term = other.term + 1;
    }
    const own = recording.stateIn(shipment);
    if (gistOf(other) !== gistOf(own)) await writeRecorderState(shipment.destination, cluster, own, signal);
    return own;
  }

  /** False if another agent has begun a timeline at the same moment. Where nothing can be read, it goes ahead. */
  async claim(recording: Recording, signal: AbortSignal) {
    const { shipments } = this.#spool;
    for (let round = 0; round < CLAIM.rounds && !this.successor; round++) {
      if (round > 0) await sleep(CLAIM.apartMs, signal);
      const { answers } = await askEach(
        this.#context.destinations,
        (each, asking) =>
          this.#assert(recording, shipments.find(({ destination }) => destination === each) as Shipment, asking),
        signal,
        { haveOne: true },
      );
      if (answers.length === 0) break;
    }
    return !this.successor;
  }

  /** Keeps one destination's state current, and ends when another agent has taken over. */
  async keep(current: () => Recording | undefined, shipment: Shipment, signal: AbortSignal) {
    let [written, lookedAt] = ["", -Infinity];
    for (; !signal.aborted; await shipment.bells.stored.wait(STATE_EVERY_MS, signal)) {
      const recording = current();
      if (!recording) continue;
      if (gistOf(recording.stateIn(shipment)) === written && performance.now() - lookedAt < LOOK_EVERY_MS) continue;
      lookedAt = performance.now();
      // The segments' own uploads report what is wrong with the destination.
      written = await this.#assert(recording, shipment, signal).then(gistOf, () => written);
      if (this.successor) return;
      await sleep(STATE_EVERY_MS, signal);
    }
  }

  /** Gives the last segments a moment to arrive, and lets another agent start at once. */
  async release(recording: Recording) {
    recording.state.released = true;
    using patience = new Scope(new AbortController().signal, FAREWELL_MS);
    const { signal } = patience;
    const release = async (shipment: Shipment) => {
      while (shipment.needed.length > 0 && !shipment.failure && !signal.aborted) await sleep(20, signal);
      await this.#assert(recording, shipment, signal);
    };
    await Promise.allSettled(this.#spool.shipments.map(release));
  }
}
