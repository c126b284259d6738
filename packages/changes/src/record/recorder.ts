import { randomUUID } from "node:crypto";
import { configError, type Failure, RecorderState, type RecordingFacts } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { recordingFactsOf } from "@etcdward/policy";
import { Bell, FaultLog, readDocument, sleep, together, writeDocument } from "@etcdward/runtime";
import { Spool } from "./spool.ts";
import { type Hints, Standby } from "./standby.ts";
import { Term } from "./term.ts";

/** The pause after a failure. After another, it is long enough for any other agent to go first. */
const [AFTER_FAILURE_MS, AFTER_FAILURES_MS] = [2000, 6000];
/** A term that lasts this long has put the failures before it behind. */
const STEADY_MS = 4000;
const REMEMBER_EVERY_MS = 10_000;

/** This agent's part in continuous backup. It records, or stands by to take over from the agent that does. */
export class Recorder {
  readonly spool: Spool;
  readonly #context: NodeContext;
  readonly #hints: Hints;
  readonly #onTaken: () => void;
  readonly #standby: Standby;
  readonly #faults: FaultLog;
  readonly #changed = new Bell();
  #remembered = "";
  #term: Term | undefined;

  /** `onTaken` is called when a base waits on this disk for its upload. */
  constructor(context: NodeContext, hints: Hints, onTaken: () => void) {
    if (context.destinations.length === 0)
      throw configError(
        "continuous.enabled is set, and there is no destination to record into",
        "Set s3.bucket, or add a destination under destinations.",
      );
    this.#context = context;
    this.#hints = hints;
    this.#onTaken = onTaken;
    this.spool = new Spool(context);
    this.#standby = new Standby(context, hints);
    this.#faults = new FaultLog(context.log, "recording changes");
  }

  /** Why segments do not reach this destination. */
  failureOf = (destination: string): Failure | undefined =>
    this.spool.shipments.find((each) => each.destination.name === destination)?.failure;

  get facts(): RecordingFacts {
    const { config } = this.#context;
    const { state, behindForMs, failure } = this.#term ?? this.#standby;
    return {
      ...recordingFactsOf(state, config.continuous, Date.now()),
      isRecorder: this.#term !== undefined,
      // A term that fails at once, again and again, must not look like a fresh start each time.
      behindForMs: this.#faults.failure ? Math.max(behindForMs, this.#standby.behindForMs) : behindForMs,
      failure: failure ?? this.#faults.failure,
    };
  }

  async run(stop: AbortSignal) {
    await this.spool.load().catch((error: unknown) => this.#faults.failed(error));
    // The spool outlives the recording by a moment, so that the last segments get out.
    const shipping = new AbortController();
    const shipped = this.spool.run(shipping.signal);
    try {
      await together(stop, [(signal) => this.#takeTurns(signal), (signal) => this.#keepRemembering(signal)]);
    } finally {
      shipping.abort();
      await Promise.all([shipped, this.#remember()]);
    }
  }

  /** On this disk, for a restart while the destinations are down. An old position would soon be a compacted one. */
  async #remember() {
    const { state } = this.#term ?? this.#standby;
    if (!state || JSON.stringify(state) === this.#remembered) return;
    this.#remembered = JSON.stringify(state);
    await writeDocument(this.#context.layout.recorder, state).catch(() => {});
  }

  async #keepRemembering(stop: AbortSignal) {
    for (; !stop.aborted; await this.#changed.wait(REMEMBER_EVERY_MS, stop)) await this.#remember();
  }

  async #takeTurns(stop: AbortSignal) {
    const context = this.#context;
    const standby = this.#standby;
    const options = {
      context,
      spool: this.spool,
      holder: randomUUID(),
      onTaken: this.#onTaken,
      onChange: () => this.#changed.ring(),
      isEstranged: () => this.#hints.isEstranged(),
    };
    standby.state = await readDocument(context.layout.recorder, RecorderState).catch(() => undefined);
    // The lock on stateDir shows that the process which wrote this is gone.
    let ownHolder = standby.state?.node === context.config.node ? standby.state.holder : undefined;
    while (!stop.aborted) {
      const reason = await standby.waitForTurn(ownHolder, stop).catch((error: unknown) => this.#failed(error, stop));
      if (!reason) continue;
      const term = (this.#term = new Term(options, standby.state));
      const steady = setTimeout(() => {
        this.#faults.passed();
        standby.forgetLag();
      }, STEADY_MS);
      const failure = await term.run(reason, stop).catch((error: unknown) => error);
      clearTimeout(steady);
      [standby.state, this.#term, ownHolder] = [term.successor ?? term.state, undefined, options.holder];
      this.#changed.ring();
      if (term.successor) context.log.info({ recorder: term.successor.node }, "another agent records now");
      else if (failure) await this.#failed(failure, stop);
    }
  }

  async #failed(error: unknown, stop: AbortSignal) {
    const pauseMs = this.#faults.failure ? AFTER_FAILURES_MS : AFTER_FAILURE_MS;
    if (!stop.aborted) this.#faults.failed(error);
    await sleep(pauseMs, stop);
    return undefined;
  }
}
