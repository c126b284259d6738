import { isDeepStrictEqual } from "node:util";
import {
  adopt,
  askEach,
  prune,
  type Pruned,
  pruneDestinations,
  readChangeLogIfAny,
  toList,
  toView,
  type View,
} from "@etcdward/backups";
import { recordPass } from "@etcdward/bus";
import {
  type AdoptRequest,
  type ChangeOutput,
  noChanges,
  type PassRecord,
  placeOf,
  type PruneRequest,
  type ReconcileOutput,
  toFailure,
} from "@etcdward/contracts";
import { summariseChanges } from "@etcdward/policy";
import { Bell, FaultLog, repeat, Scope, Serial, sleep, traced } from "@etcdward/runtime";
import { forgetOtherDestinations, reconcileDestination } from "./destination-pass.ts";
import { reconcileDisks } from "./disks-pass.ts";
import type { LeaderSession } from "./leader-session.ts";
import { placesOf } from "./places.ts";
import { findBlindSpot, findStuck, pruneHooks, requireAgreement } from "./pruning.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 20_000;
/** After a scheduled upload, the other nodes' are given this long, so that one pass serves them all. */
const UPLOADS_SETTLE_MS = 1000;
/** Among several destinations, one whose retention takes longer finishes on its own, beside the passes that follow. */
const RETENTION_WAIT_MS = 5000;

export interface PassObserver {
  onPass(succeeded: boolean, seconds: number): void;
  onScan(destination: string, succeeded: boolean): void;
  onRetention(destination: string, succeeded: boolean): void;
}

/** The full passes of one session, and the retention that follows each: at its start, on an interval and on request, one at a time. */
export class Passes {
  readonly #bell = new Bell();
  readonly #serial = new Serial();
  readonly #session: LeaderSession;
  readonly #observer: PassObserver;
  readonly #faults = new Map<string, FaultLog>();
  #failuresInARow = 0;
  /** By destination, on the bus's clock. */
  readonly #failingSinceMs = new Map<string, number>();
  /** The destinations whose retention is running, each with whether a later one had to be left out. */
  readonly #retaining = new Map<string, { isOwedAnother: boolean }>();
  readonly #awaitingGrace = new Set<string>();
  #settling: NodeJS.Timeout | undefined;
  readonly #recording = new Serial();
  #recorded: Omit<PassRecord, "version"> | undefined;

  constructor(session: LeaderSession, observer: PassObserver) {
    this.#session = session;
    this.#observer = observer;
  }

  /** Answers as soon as the inventory is true. Retention then runs on the same scans, as after any pass. */
  reconcile(dryRun: boolean, signal: AbortSignal): Promise<ReconcileOutput> {
    const answer = Promise.withResolvers<ReconcileOutput>();
    this.#onRequest(() => this.#passAndRetain(dryRun, signal, answer.resolve)).catch(answer.reject);
    return answer.promise;
  }

  prune(request: PruneRequest, signal: AbortSignal): Promise<ChangeOutput> {
    const session = this.#session;
    return this.#onRequest(async () => {
      requireAgreement(session, request);
      const { view } = await this.#pass(false, signal);
      return prune(placesOf(session), view, request, pruneHooks(session, request.by), signal);
    });
  }

  /** The pass afterwards puts what was adopted into the inventory. */
  adopt(request: AdoptRequest, signal: AbortSignal): Promise<ChangeOutput> {
    return this.#onRequest(async () => {
      const { view } = await this.#pass(false, signal);
      const output = await adopt(placesOf(this.#session), view, request, signal);
      if (!request.dryRun) await this.#pass(false, signal).then(() => this.soon());
      return output;
    });
  }

  /** A fault that a requested pass finds is tried again like any other, or it would be reported for a whole interval. */
  #onRequest<T>(work: () => Promise<T>): Promise<T> {
    return this.#serial.run(work).finally(() => this.#failuresInARow > 0 && this.soon());
  }

  /** An upload has worked, so a destination that the last pass could not read may be back. */
  onUpload(isScheduled: boolean) {
    if (isScheduled || this.#failuresInARow > 0) this.soon();
  }

  /** A new restore point may have pushed an old one out. */
  soon() {
    if (this.#settling) return;
    this.#settling = setTimeout(() => {
      this.#settling = undefined;
      this.#bell.ring();
    }, UPLOADS_SETTLE_MS).unref();
  }

  run(signal: AbortSignal) {
    const { config, log } = this.#session;
    const { interval: everyMs, grace } = config.reconcile;
    const retryMs = () =>
      Math.min(everyMs, LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** Math.max(0, this.#failuresInARow - 1));
    return repeat(
      signal,
      { what: "the full pass", log, everyMs, afterFailureMs: retryMs, bell: this.#bell },
      async () => {
        await this.#serial.run(() => this.#passAndRetain(false, signal));
        if (this.#failuresInARow > 0) return retryMs();
        return this.#awaitingGrace.size > 0 ? Math.min(everyMs, Math.max(grace, FIRST_RETRY_MS)) : everyMs;
      },
    );
  }

  /** Between passes, picks up what changes on a disk without an event, such as a file removed by hand. */
  async followDisks(signal: AbortSignal) {
    for (; !signal.aborted; await sleep(this.#session.config.health.interval, signal)) {
      await reconcileDisks(this.#session, "changed", noChanges(false), signal);
      await this.#record();
    }
  }

  /** Puts the outcome of a pass on the bus. Without one, it only brings the last one's `askedNodes` up to date. */
  #record(outcome?: Omit<PassRecord, "version">) {
    return this.#recording.run(async () => {
      const last = outcome ?? this.#recorded;
      const pass = last && { ...last, askedNodes: [...this.#session.askedNodes].sort() };
      if (!pass || (!outcome && isDeepStrictEqual(pass, last))) return;
      await recordPass(this.#session.bus, pass);
      this.#recorded = pass;
    });
  }

  #passAndRetain(dryRun: boolean, signal: AbortSignal, onReport?: (report: ReconcileOutput) => void) {
    return traced("full pass", {}, async () => {
      const { report, view, unlisted } = await this.#pass(dryRun, signal);
      if (unlisted) throw unlisted;
      onReport?.(report);
      if (dryRun) return;
      // Lets the answer leave before the planner takes the processor.
      await sleep(1);
      await this.#retain(view, signal);
      if (onReport && this.#awaitingGrace.size > 0) this.soon();
    });
  }

  /** Logs a lasting fault once. Says whether there is none. */
  #judge(what: string, fault: unknown): boolean {
    const faults = this.#faults.get(what) ?? new FaultLog(this.#session.log, what);
    this.#faults.set(what, faults);
    if (fault) faults.failed(fault);
    else faults.passed();
    return !fault;
  }

  async #retain(view: View, signal: AbortSignal) {
    const session = this.#session;
    for (const running of this.#retaining.values()) running.isOwedAnother = true;
    const scans = view.scans.filter(({ destination }) => !this.#retaining.has(destination.name));
    if (scans.length === 0) return;
    const blindSpot = await findBlindSpot(session);
    const own = new Map(scans.map(({ destination }) => [destination.name, { isOwedAnother: false }]));
    for (const [name, running] of own) this.#retaining.set(name, running);
    let isLate = false;
    const onPruned = ({ destination: { name }, results, obstacle }: Pruned) => {
      const awaitsGrace = results.some(({ reason }) => reason === "WithinGrace");
      this.#awaitingGrace[awaitsGrace ? "add" : "delete"](name);
      if (own.get(name)?.isOwedAnother || (isLate && awaitsGrace)) this.soon();
      own.delete(name);
      this.#retaining.delete(name);
      const what = name === "s3" ? "retention" : `retention in ${name}`;
      this.#observer.onRetention(name, this.#judge(what, findStuck(results) ?? obstacle ?? blindSpot));
    };
    const request = { by: `reconciler@${session.config.node}`, dryRun: false };
    const hooks = { ...pruneHooks(session, request.by), onPruned };
    const work = pruneDestinations(placesOf(session), { ...view, scans }, request, hooks, signal).finally(() => {
      for (const name of own.keys()) this.#retaining.delete(name);
    });
    using waiting = new Scope(signal);
    await (session.destinations.length > 1 ? Promise.race([work, sleep(RETENTION_WAIT_MS, waiting.signal)]) : work);
    isLate = true;
    work.catch((error: unknown) => signal.aborted || this.#judge("retention", error));
  }

  /** `unlisted` is set when not one destination could be listed. */
  async #pass(
    dryRun: boolean,
    signal: AbortSignal,
  ): Promise<{ report: ReconcileOutput; view: View; unlisted: Error | undefined }> {
    const session = this.#session;
    const { destinations, inventory, log } = session;
    const report = noChanges(dryRun);
    const startedAt = performance.now();
    if ((await inventory.refresh(signal)).lost) {
      session.coverage.reset();
      session.askedNodes.clear();
    }
    await forgetOtherDestinations(session, report);
    // Neither waits for the other's faults: local copies matter most when the destinations are down.
    const [disksFault, { answers, failures }] = await Promise.all([
      reconcileDisks(session, "all", report, signal).catch((error: unknown) => error),
      askEach(destinations, (each, asking) => reconcileDestination(session, each, report, asking), signal),
    ]);
    signal.throwIfAborted();
    const scans = answers.map(({ value }) => value);
    const isRead = (place: string) => scans.some(({ destination, failure }) => destination.name === place && !failure);
    const remembered = inventory.records().flatMap(({ copy }) => (isRead(placeOf(copy)) ? [] : copy));
    const view = toView(scans, failures, remembered);
    const { error, warnings = [] } = toList({ ...view, copies: [] });
    const failure = error ?? (disksFault ? toFailure(disksFault) : report.warnings[0]) ?? null;
    report.warnings.unshift(...(error ? [error] : warnings));

    if (!dryRun) {
      const states = destinations.map((destination) => {
        const fault = view.failures.find((each) => each.destination === destination)?.error;
        const passedOver = scans.find((scan) => scan.destination === destination)?.passedOver.length ?? 0;
        this.#observer.onScan(destination.name, !fault);
        // With none left, the pass itself fails, and says so.
        if (!error) this.#judge(`reading destination ${destination.name}`, fault);
        const { name, store } = destination;
        if (fault) this.#failingSinceMs.set(name, this.#failingSinceMs.get(name) ?? inventory.nowMs());
        else this.#failingSinceMs.delete(name);
        const state = {
          location: destination.locationOf(""),
          failure: fault ? toFailure(fault) : null,
          failingSinceMs: this.#failingSinceMs.get(name),
          clockAheadMs: fault ? undefined : Math.round(store.nowMs() - inventory.nowMs()),
          passedOver,
        };
        return [name, state] as const;
      });
      this.#failuresInARow = failure || view.failures.length > 0 ? this.#failuresInARow + 1 : 0;
      this.#observer.onPass(!failure, (performance.now() - startedAt) / 1000);
      session.coverage.passEnded(!failure && !view.failures.some(({ destination }) => destination.name === "s3"));
      const { config } = session;
      const recorded = await readChangeLogIfAny(config, view, config.cluster, signal).catch(() => undefined);
      const changes = recorded && summariseChanges(recorded.runs);
      await this.#record({ failure, destinations: Object.fromEntries(states), changes });
    }
    if (disksFault) throw disksFault;
    const counts = {
      seen: report.seen,
      added: report.added.length,
      updated: report.updated.length,
      dropped: report.dropped.length,
    };
    log[counts.added + counts.updated + counts.dropped > 0 && !dryRun ? "info" : "debug"](counts, "full pass done");
    return { report, view, unlisted: scans.length === 0 ? failures[0]?.error : undefined };
  }
}
