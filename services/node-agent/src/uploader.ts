import { attemptUpload, type Member, type Undelivered } from "@etcdward/member";
import { retryDelayMs } from "@etcdward/policy";
import { Bell, isLocked, repeat } from "@etcdward/runtime";

/** How often the disk is checked for files that the direct CLI has left. */
const LOOK_EVERY_MS = 2000;
/** An abandoned file that failed although the store check passes is tried again after this many retry intervals. */
const INTERVALS_BETWEEN_LAST_RESORTS = 12;

interface Wait {
  /** The count of failures that this wait answers. */
  failures: number;
  dueAt: number;
}

/** Uploads the files whose first attempt failed or never happened, newest first, each at its own pace. */
export class Uploader {
  readonly bell = new Bell();
  waiting: Undelivered[] = [];
  readonly #member: Member;
  #waits = new Map<string, Wait>();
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
    if (!folder || due.length === 0) {
      const soonest = Math.min(
        ...[...this.#waits.values()].map(({ dueAt }) => dueAt - performance.now()).filter((ms) => ms > 0),
      );
      return Math.min(soonest, LOOK_EVERY_MS);
    }

    const check = folder.check(stop);
    const passed = await check.then(
      () => true,
      () => false,
    );
    const recovered = passed && this.#checkFailed;
    this.#checkFailed = !passed;
    if (recovered) this.#retryAll();
    const tryAbandoned = passed && performance.now() >= this.#lastResortAt;
    for (const { manifest, delivery } of recovered ? this.waiting : due) {
      // For an abandoned file, the check is all that goes on until something changes.
      if (delivery.upload === "abandoned" && !tryAbandoned) this.#postpone(manifest.name, delivery.failures, false);
      else if ((await attemptUpload(this.#member, folder, manifest, { check }, stop)).kind === "uploaded") return 0;
      else if (passed)
        this.#lastResortAt =
          performance.now() + INTERVALS_BETWEEN_LAST_RESORTS * this.#member.config.upload.retryInterval;
    }
    this.#seen.diskVersion = "";
    return 0;
  }

  #dueAt = (name: string) => this.#waits.get(name)?.dueAt ?? 0;

  #postpone(name: string, failures: number, retryable: boolean) {
    const { retryInterval: retryIntervalMs, attempts } = this.#member.config.upload;
    const delayMs = retryDelayMs(failures, retryable, { retryIntervalMs, attempts }, Math.random());
    this.#waits.set(name, { failures, dueAt: performance.now() + delayMs });
  }

  #retryAll() {
    this.#lastResortAt = 0;
    for (const wait of this.#waits.values()) wait.dueAt = 0;
  }

  /** Learns from the disk what has failed and what has succeeded, whichever process tried. */
  async #refresh() {
    const { shelf, backlog } = this.#member;
    const diskVersion = await shelf.version();
    if (diskVersion === this.#seen.diskVersion && this.waiting.length === 0) return;
    this.waiting = await backlog.read();
    const before = this.#waits;
    this.#waits = new Map();
    for (const { manifest, delivery } of this.waiting) {
      const { failures, lastFailure } = delivery;
      const known = before.get(manifest.name);
      if (known?.failures === failures) this.#waits.set(manifest.name, known);
      else if (lastFailure) this.#postpone(manifest.name, failures, lastFailure.retryable);
    }
    // Any upload shows that the store works. So may a restart, which is how a corrected setting arrives.
    if (backlog.uploads !== this.#seen.uploads) this.#retryAll();
    this.#seen = { diskVersion, uploads: backlog.uploads };
  }
}
