import {
  afterStoreCheck,
  nextLastResortAtMs,
  type PacingContext,
  planUploadWaits,
  untilNextUploadMs,
  type UploadWait,
  waitAfter,
} from "@etcdward/policy";
import { Bell, isLocked, repeat } from "@etcdward/runtime";
import type { NodeContext } from "../context.ts";
import type { Backlog, Waiting } from "./backlog.ts";
import { sweepDestination } from "./open-uploads.ts";
import { attemptUpload } from "./upload.ts";

/** How often the disk is checked for files that the direct CLI has left. */
const LOOK_EVERY_MS = 2000;
/** However long the files wait, a destination that is down is checked this often, so that its return is soon seen. */
const CHECK_EVERY_MS = 15_000;

/**
 * Uploads to one destination the files whose first attempt failed or never happened, newest first, each at its own
 * pace. Every destination has its own, so that none waits for another.
 */
export class Uploader {
  readonly bell = new Bell();
  readonly backlog: Backlog;
  waiting: Waiting[] = [];
  readonly #context: NodeContext;
  #waits = new Map<string, UploadWait>();
  #seen = { diskVersion: "", uploads: -1 };
  #checkFailed = false;
  #checkedAt = 0;
  #lastResortAt = 0;

  constructor(context: NodeContext, backlog: Backlog) {
    this.#context = context;
    this.backlog = backlog;
  }

  /** For an agent. */
  run(stop: AbortSignal) {
    const rounds = {
      what: `retrying uploads to ${this.backlog.destination?.name}`,
      log: this.#context.log,
      everyMs: LOOK_EVERY_MS,
      afterFailureMs: () => 10_000,
      bell: this.bell,
    };
    return repeat(stop, rounds, async () => {
      if (await this.#round(stop)) return 0;
      return Math.min(untilNextUploadMs(this.#waits.values(), performance.now()), LOOK_EVERY_MS);
    });
  }

  /** For a node without one: goes on until nothing more succeeds, and names what it has uploaded. */
  async catchUp(signal: AbortSignal): Promise<string[]> {
    const { destination } = this.backlog;
    if (destination) await sweepDestination(this.#context, destination, signal);
    const locations: string[] = [];
    for (let done; (done = await this.#round(signal));) if (done.wasSent) locations.push(done.location);
    return locations;
  }

  /** Tries the files that are due, until one is uploaded. */
  async #round(stop: AbortSignal): Promise<{ location: string; wasSent?: boolean } | undefined> {
    const { destination } = this.backlog;
    await this.#refresh();
    if (!destination) return undefined;
    const { lock } = this.#context.layout.uploadsTo(destination.name);
    const idle = this.waiting.filter(({ manifest }) => this.#dueAt(manifest.name) <= performance.now());
    const due = idle.filter(({ manifest }) => !isLocked(lock(manifest.name)));
    const isCheckDue = this.#checkFailed && performance.now() - this.#checkedAt > CHECK_EVERY_MS;
    if (due.length === 0 && !(isCheckDue && this.waiting.length > 0)) return undefined;

    const check = destination.check(stop);
    const passed = await check.then(
      () => true,
      () => false,
    );
    const { recovered, tryAbandoned } = afterStoreCheck(
      { passed, failedBefore: this.#checkFailed },
      this.#lastResortAt,
      performance.now(),
    );
    [this.#checkFailed, this.#checkedAt] = [!passed, performance.now()];
    if (recovered) this.#retryAll();
    for (const { manifest, state } of recovered ? this.waiting : due) {
      // For an abandoned file, the check is all that goes on until something changes.
      const isResting = state.upload === "abandoned" && !tryAbandoned;
      const attempt = isResting
        ? undefined
        : await attemptUpload(this.#context, destination, manifest, { check }, stop);
      if (attempt?.kind === "uploaded") return attempt;
      // A failure that was recorded replaces this wait with its own.
      this.#waits.set(manifest.name, waitAfter(state.failures, false, this.#pacing()));
      if (attempt?.kind === "failed" && passed) this.#lastResortAt = nextLastResortAtMs(this.#pacing());
    }
    this.#seen.diskVersion = "";
    await this.#refresh();
    return undefined;
  }

  #dueAt = (name: string) => this.#waits.get(name)?.dueAtMs ?? 0;

  #pacing(): PacingContext {
    const { retryInterval: retryIntervalMs, attempts } = this.#context.config.upload;
    return { policy: { retryIntervalMs, attempts }, nowMs: performance.now(), jitter: Math.random };
  }

  #retryAll() {
    this.#lastResortAt = 0;
    for (const wait of this.#waits.values()) wait.dueAtMs = 0;
  }

  /** Learns from the disk what has failed and what has succeeded, whichever process tried. */
  async #refresh() {
    const { backlog } = this;
    const diskVersion = await this.#context.disk.version();
    if (diskVersion === this.#seen.diskVersion && this.waiting.length === 0) return;
    this.waiting = await backlog.read();
    this.#waits = planUploadWaits(this.waiting, this.#waits, this.#pacing());
    // Any upload shows that the store works. So may a restart, which is how a corrected setting arrives.
    if (backlog.uploads !== this.#seen.uploads) this.#retryAll();
    this.#seen = { diskVersion, uploads: backlog.uploads };
  }
}
