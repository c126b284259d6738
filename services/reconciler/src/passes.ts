import { recordPass } from "@etcdward/bus";
import {
  type AdoptRequest,
  CALLS,
  type ChangeOutput,
  noChanges,
  OperatorError,
  type PruneRequest,
  type ReconcileOutput,
  toFailure,
} from "@etcdward/contracts";
import { Bell, FaultLog, repeat, Serial, sleep, traced } from "@etcdward/runtime";
import { adoptInBucket, expireSidecars, type Survey } from "@etcdward/store";
import { askEveryAgent } from "./agents.ts";
import { reconcileBucket } from "./bucket-pass.ts";
import { reconcileDisks } from "./disks-pass.ts";
import { findBlindSpot, pruneOnNodes, pruneSurveyed, requireAgreement } from "./pruning.ts";
import type { Term } from "./term.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;
/** After a scheduled upload, the other nodes' are given this long, so that one pass serves them all. */
const UPLOADS_SETTLE_MS = 1000;

export interface PassObserver {
  onPass(succeeded: boolean, seconds: number): void;
  onRetention(succeeded: boolean): void;
}

/** The full passes of one term, and the retention that follows each: at its start, on an interval and on request, one at a time. */
export class Passes {
  readonly #bell = new Bell();
  readonly #serial = new Serial();
  readonly #term: Term;
  readonly #observer: PassObserver;
  readonly #retentionFaults: FaultLog;
  #failuresInARow = 0;
  #somethingAwaitsGrace = false;
  #settling: NodeJS.Timeout | undefined;

  constructor(term: Term, observer: PassObserver) {
    this.#term = term;
    this.#observer = observer;
    this.#retentionFaults = new FaultLog(term.log, "retention");
  }

  /** Answers as soon as the inventory is true. Retention then runs on the same survey, as after any pass. */
  reconcile(dryRun: boolean, signal: AbortSignal): Promise<ReconcileOutput> {
    const answer = Promise.withResolvers<ReconcileOutput>();
    this.#serial.run(() => this.#passAndRetain(dryRun, signal, answer.resolve)).catch(answer.reject);
    return answer.promise;
  }

  /** If the bucket cannot be listed whole, nothing is pruned, there or on the nodes. */
  prune(request: PruneRequest, signal: AbortSignal): Promise<ChangeOutput> {
    const term = this.#term;
    return this.#serial.run(async () => {
      requireAgreement(term, request);
      const { survey } = await this.#pass(false, signal);
      const stored = term.folder && survey ? await pruneSurveyed(term, term.folder, survey, request, signal) : [];
      return { results: [...stored, ...(await pruneOnNodes(term, request, signal))], dryRun: request.dryRun };
    });
  }

  /** The pass afterwards puts what was adopted into the inventory. */
  adopt(request: AdoptRequest, signal: AbortSignal): Promise<ChangeOutput> {
    const term = this.#term;
    return this.#serial.run(async () => {
      const { survey } = await this.#pass(false, signal);
      const stored =
        term.folder && survey ? await adoptInBucket(term.folder, survey, request, term.config.cluster, signal) : [];
      const local = await askEveryAgent(
        term,
        CALLS.adopt,
        request,
        (copy) => !copy.manifest && !copy.adoption && copy.name.startsWith(`${request.series}-`),
        signal,
      );
      if (!request.dryRun) await this.#pass(false, signal).then(() => this.soon());
      return { results: [...stored, ...local.flatMap(({ results }) => results)], dryRun: request.dryRun };
    });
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
    const { config, log } = this.#term;
    const { interval: everyMs, grace } = config.reconcile;
    const retryMs = () =>
      Math.min(everyMs, LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** Math.max(0, this.#failuresInARow - 1));
    return repeat(
      signal,
      { what: "the full pass", log, everyMs, afterFailureMs: retryMs, bell: this.#bell },
      async () => {
        await this.#serial.run(() => this.#passAndRetain(false, signal));
        if (this.#failuresInARow > 0) return retryMs();
        return this.#somethingAwaitsGrace ? Math.min(everyMs, Math.max(grace, FIRST_RETRY_MS)) : everyMs;
      },
    );
  }

  /** Between passes, picks up what changes on a disk without an event, such as a file removed by hand. */
  async followDisks(signal: AbortSignal) {
    for (; !signal.aborted; await sleep(this.#term.config.health.interval, signal)) {
      await reconcileDisks(this.#term, "changed", noChanges(false), signal);
    }
  }

  #passAndRetain(dryRun: boolean, signal: AbortSignal, onReport?: (report: ReconcileOutput) => void) {
    return traced("full pass", {}, async () => {
      const { report, survey } = await this.#pass(dryRun, signal);
      onReport?.(report);
      if (!survey || survey.failure || dryRun) return;
      // Lets the answer leave before the planner takes the processor.
      await sleep(1);
      await this.#retain(survey, signal);
      if (onReport && this.#somethingAwaitsGrace) this.soon();
    });
  }

  async #retain(survey: Survey, signal: AbortSignal) {
    const term = this.#term;
    const { config, folder } = term;
    if (!folder) return;
    try {
      const results = await pruneSurveyed(
        term,
        folder,
        survey,
        { version: 1, by: `reconciler@${config.node}`, dryRun: false },
        signal,
      );
      this.#somethingAwaitsGrace = results.some(({ reason }) => reason === "WithinGrace");
      await expireSidecars(folder, survey, config.cluster, config.history, signal);
      const stuck = results.filter(({ outcome }) => ["refused", "failed", "unreachable"].includes(outcome));
      const {
        location,
        message,
        reason = "Internal",
        remedy = "",
      } = stuck.find((each) => each.reason !== "ObjectLocked") ?? stuck[0] ?? {};
      if (stuck.length > 0)
        throw new OperatorError(`${stuck.length} could not be deleted, such as ${location}: ${message}`, {
          reason,
          remedy,
        });
      const blindSpot = survey.refused ?? (await findBlindSpot(term, folder));
      if (blindSpot) throw blindSpot;
      this.#retentionFaults.passed();
    } catch (error) {
      if (!signal.aborted) this.#retentionFaults.failed(error);
    }
    this.#observer.onRetention(this.#retentionFaults.failure === undefined);
  }

  async #pass(dryRun: boolean, signal: AbortSignal): Promise<{ report: ReconcileOutput; survey: Survey | undefined }> {
    const term = this.#term;
    const { bus, folder, inventory, log } = term;
    const report = noChanges(dryRun);
    const startedAt = performance.now();
    if ((await inventory.refresh(signal)).lost) term.coverage.reset();
    // Neither waits for the other's faults: local copies matter most when the bucket is down.
    const [disks, bucket] = await Promise.allSettled([
      reconcileDisks(term, "all", report, signal),
      folder && reconcileBucket(term, folder, report, signal),
    ]);
    signal.throwIfAborted();
    const failed = [bucket, disks].find((outcome) => outcome.status === "rejected");
    if (!dryRun) {
      const failure = failed ? toFailure(failed.reason) : (report.warnings[0] ?? null);
      this.#failuresInARow = failure ? this.#failuresInARow + 1 : 0;
      this.#observer.onPass(!failure, (performance.now() - startedAt) / 1000);
      term.coverage.passEnded(!failure);
      await recordPass(bus, failure);
    }
    if (failed) throw failed.reason;
    const counts = {
      seen: report.seen,
      added: report.added.length,
      updated: report.updated.length,
      dropped: report.dropped.length,
    };
    log[counts.added + counts.updated + counts.dropped > 0 && !dryRun ? "info" : "debug"](counts, "full pass done");
    return { report, survey: bucket.status === "fulfilled" ? bucket.value : undefined };
  }
}
