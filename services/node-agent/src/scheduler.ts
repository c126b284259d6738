import { scheduleOf } from "@etcdward/config";
import { type BackupPlan, iso, isUnreadable, ScheduleState } from "@etcdward/contracts";
import { type Member, takeOnce } from "@etcdward/member";
import { afterSlot, dueSlot, isOverdue, type Schedule, startingState } from "@etcdward/policy";
import { readDocument, repeat, sleep, traced, writeDocument } from "@etcdward/runtime";

/** Timers do not notice a clock that is set or a machine that was suspended, so no sleep is longer. */
const LONGEST_SLEEP_MS = 5000;
/** A node that has just booted starts its agent before etcd answers. Such a slot is tried again after these pauses. */
const RETRY_PAUSES_MS = [15_000, 30_000, 60_000, 120_000, 240_000];

/** Takes one snapshot for each slot. It needs neither the bus nor the bucket, and never waits for an upload. */
export class Scheduler {
  readonly #member: Member;
  readonly #schedule: Schedule | undefined;
  readonly #onTaken: () => void;
  #state = startingState(Date.now());
  #retry = { slotMs: 0, failures: 0, notBefore: 0 };

  constructor(member: Member, onTaken: () => void) {
    this.#member = member;
    this.#schedule = scheduleOf(member.config, "snapshot");
    this.#onTaken = onTaken;
  }

  /** What this agent has undertaken, so that others can tell when it is late. */
  get plan(): BackupPlan {
    const { schedule, series, timezone, overdueAfter } = this.#member.config.snapshot;
    return {
      schedule,
      series,
      timezone,
      overdueAfterMs: overdueAfter,
      sinceMs: this.#state.sinceMs,
      destination: this.#member.folder?.locationOf("") ?? null,
    };
  }

  get overdue(): boolean {
    const { backlog, folder } = this.#member;
    const lastStoredAtMs = backlog.newest[folder ? "s3" : "local"];
    return this.#schedule !== undefined && isOverdue(this.#schedule, { ...this.plan, lastStoredAtMs }, Date.now());
  }

  /** Call before `run`. A first start has missed nothing, so it takes no snapshot until its first slot. */
  async load() {
    const { layout, log } = this.#member;
    if (!this.#schedule) return;
    const stored = await readDocument(layout.schedule, ScheduleState).catch((error: unknown) => {
      if (!isUnreadable(error)) throw error;
      log.warn({ reason: error.reason }, `starting the schedule afresh: ${error.message}`);
    });
    if (stored) this.#state = stored;
    // On a full disk the agent still starts, since pruning may free some.
    else await writeDocument(layout.schedule, this.#state).catch(() => {});
  }

  async run(stop: AbortSignal) {
    const schedule = this.#schedule;
    if (!schedule) return sleep(Infinity, stop);
    return repeat(
      stop,
      { what: "the snapshot schedule", log: this.#member.log, everyMs: LONGEST_SLEEP_MS },
      async () => {
        const slotMs = dueSlot(schedule, this.#state, Date.now());
        if (slotMs === undefined || (slotMs === this.#retry.slotMs && performance.now() < this.#retry.notBefore)) {
          return Math.min(LONGEST_SLEEP_MS, schedule.next(Date.now() - 1) - Date.now() + 1);
        }
        await traced("scheduled save", { slot: iso(slotMs) }, () => this.#runSlot(slotMs, stop));
        return 0;
      },
    );
  }

  async #runSlot(slotMs: number, stop: AbortSignal) {
    const member = this.#member;
    const { series } = member.config.snapshot;
    const id = `${series}@${iso(slotMs)}`;
    const failures = slotMs === this.#retry.slotMs ? this.#retry.failures : 0;
    const taken = await takeOnce(member, { id, series, force: true }, stop);
    const reason = "answer" in taken ? taken.answer.reason : undefined;
    const pauseMs = reason === "EtcdUnreachable" || reason === "EtcdTimeout" ? RETRY_PAUSES_MS[failures] : undefined;
    if (pauseMs !== undefined) {
      this.#retry = { slotMs, failures: failures + 1, notBefore: performance.now() + pauseMs };
    } else {
      this.#state = afterSlot(this.#state, slotMs);
      this.#onTaken();
      await writeDocument(member.layout.schedule, this.#state);
    }
    // Until here, a crash finds the slot's snapshot through the journal. From here on, the state covers the slot.
    await member.journal.forget(id);
  }
}
