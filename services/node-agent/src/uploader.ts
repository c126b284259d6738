import { attemptUpload, type Member, type Undelivered } from "@etcdward/member";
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

/** How often the disk is checked for files that the direct CLI has left. */
const LOOK_EVERY_MS = 2000;

/** Uploads the files whose first attempt failed or never happened, newest first, each at its own pace. */
export class Uploader {
  readonly bell = new Bell();
  waiting: Undelivered[] = [];
  readonly #member: Member;
  #waits = new Map<string, UploadWait>();
  #seen = { diskVersion: "", uploads: -1 };
  #checkFailed = false;
  #lastResortAt = 0;

  constructor(member: Member) {
    this.#member = member;
  }

  run(stop: AbortSignal) {
    const rounds = {
      what: "retrying uploads",
      log: this.#member.log,
      everyMs: LOOK_EVERY_MS,
      afterFailureMs: () => 10_000,
      bell: this.bell,
    };
    return repeat(stop, rounds, () => this.#round(stop));
  }

  async #round(stop: AbortSignal): Promise<number> {
    const { folder, layout } = this.#member;
    await this.#refresh();
    const idle = this.waiting.filter(({ manifest }) => this.#dueAt(manifest.name) <= performance.now());
    const due = idle.filter(({ manifest }) => !isLocked(layout.locks.upload(manifest.name)));
    if (!folder || due.length === 0)
      return Math.min(untilNextUploadMs(this.#waits.values(), performance.now()), LOOK_EVERY_MS);

    const check = folder.check(stop);
    const passed = await check.then(
      () => true,
      () => false,
    );
    const { recovered, tryAbandoned } = afterStoreCheck(
      { passed, failedBefore: this.#checkFailed },
      this.#lastResortAt,
      performance.now(),
    );
    this.#checkFailed = !passed;
    if (recovered) this.#retryAll();
    for (const { manifest, delivery } of recovered ? this.waiting : due) {
      // For an abandoned file, the check is all that goes on until something changes.
      if (delivery.upload === "abandoned" && !tryAbandoned)
        this.#waits.set(manifest.name, waitAfter(delivery.failures, false, this.#pacing()));
      else if ((await attemptUpload(this.#member, folder, manifest, { check }, stop)).kind === "uploaded") return 0;
      else if (passed) this.#lastResortAt = nextLastResortAtMs(this.#pacing());
    }
    this.#seen.diskVersion = "";
    return 0;
  }

  #dueAt = (name: string) => this.#waits.get(name)?.dueAtMs ?? 0;

  #pacing(): PacingContext {
    const { retryInterval: retryIntervalMs, attempts } = this.#member.config.upload;
    return { policy: { retryIntervalMs, attempts }, nowMs: performance.now(), jitter: Math.random };
  }

  #retryAll() {
    this.#lastResortAt = 0;
    for (const wait of this.#waits.values()) wait.dueAtMs = 0;
  }

  /** Learns from the disk what has failed and what has succeeded, whichever process tried. */
  async #refresh() {
    const { shelf, backlog } = this.#member;
    const diskVersion = await shelf.version();
    if (diskVersion === this.#seen.diskVersion && this.waiting.length === 0) return;
    this.waiting = await backlog.read();
    this.#waits = planUploadWaits(this.waiting, this.#waits, this.#pacing());
    // Any upload shows that the store works. So may a restart, which is how a corrected setting arrives.
    if (backlog.uploads !== this.#seen.uploads) this.#retryAll();
    this.#seen = { diskVersion, uploads: backlog.uploads };
  }
}
