import { scheduleOf } from "@etcdward/config";
import { type BackupPlan, iso, isUnreadable, ScheduleState } from "@etcdward/contracts";
import { type NodeContext, takeOnce } from "@etcdward/node";
import { afterSlot, dueSlot, isOverdue, missedSlots, type Schedule, startingState } from "@etcdward/policy";
import { readDocument, repeat, sleep, traced, writeDocument } from "@etcdward/runtime";

/** Timers do not notice a clock that is set or a machine that was suspended, so no sleep is longer. */
const LONGEST_SLEEP_MS = 5000;
/** A slot whose failure may pass by itself, as when the agent boots before etcd, is tried again after these pauses. */
const RETRY_PAUSES_MS = [15_000, 30_000, 60_000, 120_000, 240_000];

/** Takes one snapshot for each slot. It needs neither the bus nor a destination, and never waits for an upload. */
export class Scheduler {
  readonly #context: NodeContext;
  readonly #schedule: Schedule | undefined;
  readonly #onTaken: () => void;
  readonly #startedAtMs = Date.now();
  #state = startingState(Date.now());
  #retry = { slotMs: 0, failures: 0, notBefore: 0 };

  constructor(context: NodeContext, onTaken: () => void) {
    this.#context = context;
    this.#schedule = scheduleOf(context.config, "snapshot");
    this.#onTaken = onTaken;
  }

  /** What this agent has undertaken, so that others can tell when it is late. */
  get plan(): BackupPlan {
    const { schedule, series, timezone, overdueAfter } = this.#context.config.snapshot;
    const { destinations } = this.#context;
    return {
      schedule,
      series,
      timezone,
      overdueAfterMs: overdueAfter,
      sinceMs: this.#state.sinceMs,
      destination: destinations[0]?.locationOf("") ?? null,
      destinations: Object.fromEntries(destinations.map((each) => [each.name, each.locationOf("")])),
    };
  }

  isOverdue(lastStoredAtMs: number | undefined): boolean {
    return this.#schedule !== undefined && isOverdue(this.#schedule, { ...this.plan, lastStoredAtMs }, Date.now());
  }

  /** Call before `run`. A first start has missed nothing, so it takes no snapshot until its first slot. */
  async load() {
    const { config, layout, log } = this.#context;
    const setting = `${config.snapshot.schedule} in ${config.snapshot.timezone}`;
    if (!this.#schedule) {
      // So that the time with the schedule off does not later pass for missed slots.
      const before = await readDocument(layout.schedule, ScheduleState).catch(() => undefined);
      if (before) await writeDocument(layout.schedule, { ...before, setting }).catch(() => {});
      return;
    }
    const stored = await readDocument(layout.schedule, ScheduleState).catch((error: unknown) => {
      if (!isUnreadable(error)) throw error;
      log.warn(
        { reason: error.reason },
        `working out the schedule's last run from the snapshots on disk: ${error.message}`,
      );
      return "damaged" as const;
    });
    if (stored === "damaged") this.#state = (await this.#slotsOnDisk()).reduce(afterSlot, this.#state);
    else if (stored) this.#state = stored;
    // The slots that a new schedule would have had were nobody's to take.
    const isChanged = stored === "damaged" || (this.#state.setting ?? setting) !== setting;
    if (this.#state.setting !== setting)
      this.#state = { ...this.#state, setting, ...(isChanged && { accountedMs: this.#startedAtMs }) };
    // On a full disk the agent still starts, since pruning may free some.
    if (this.#state !== stored) await writeDocument(layout.schedule, this.#state).catch(() => {});
  }

  /** Oldest first. A slot's snapshot has the slot in its restore point. */
  async #slotsOnDisk(): Promise<number[]> {
    const { config, disk } = this.#context;
    const prefix = `${config.snapshot.series}@`;
    const slots: number[] = [];
    for (const name of await disk.names()) {
      const point = (await disk.readManifest(name))?.restorePoint;
      if (point?.startsWith(prefix)) slots.push(Date.parse(point.slice(prefix.length)));
    }
    return slots.filter((slotMs) => slotMs >= 0).sort((a, b) => a - b);
  }

  async run(stop: AbortSignal) {
    const schedule = this.#schedule;
    if (!schedule) return sleep(Infinity, stop);
    return repeat(
      stop,
      { what: "the snapshot schedule", log: this.#context.log, everyMs: LONGEST_SLEEP_MS },
      async () => {
        const slotMs = dueSlot(schedule, this.#state, Date.now());
        if (slotMs === undefined || (slotMs === this.#retry.slotMs && performance.now() < this.#retry.notBefore)) {
          return Math.min(LONGEST_SLEEP_MS, schedule.next(Date.now() - 1) - Date.now() + 1);
        }
        await this.#reportMissed(schedule, slotMs);
        await traced("scheduled save", { slot: iso(slotMs) }, () => this.#runSlot(slotMs, stop));
        return 0;
      },
    );
  }

  /** A crash before the state is written repeats the report with the same first slot, by which it counts once. */
  async #reportMissed(schedule: Schedule, dueMs: number) {
    const { config, history, log, outbox } = this.#context;
    const found = missedSlots(schedule, this.#state, { dueMs, startedAtMs: this.#startedAtMs });
    this.#state = { ...this.#state, accountedMs: dueMs };
    if (!found) return;
    const missed = { series: config.snapshot.series, ...found };
    const { slots, firstSlot, lastSlot, atLeast } = found;
    const message =
      slots === 1
        ? `the scheduled snapshot of ${firstSlot} was missed`
        : `${atLeast ? "over " : ""}${slots} scheduled snapshots were missed, from ${firstSlot} to ${lastSlot}`;
    log.warn({ reason: "SlotsMissed", slots }, message);
    await outbox.add({ type: "schedule.missed", key: firstSlot, data: { ...missed, message } });
    await history.add({ kind: "missed", node: config.node, ...missed });
    await this.#keepState();
  }

  #keepState = () => writeDocument(this.#context.layout.schedule, this.#state).catch(() => {});

  async #runSlot(slotMs: number, stop: AbortSignal) {
    const context = this.#context;
    const { series } = context.config.snapshot;
    const id = `${series}@${iso(slotMs)}`;
    const failures = slotMs === this.#retry.slotMs ? this.#retry.failures : 0;
    // A failure that was recorded just before a crash must not stand in for the slot's next try.
    if (!(await context.journal.read(id))?.snapshot) await context.journal.forget(id);
    const taken = await takeOnce(context, { id, series, force: true }, stop);
    const pauseMs = "answer" in taken && taken.retryable ? RETRY_PAUSES_MS[failures] : undefined;
    if (pauseMs !== undefined) {
      this.#retry = { slotMs, failures: failures + 1, notBefore: performance.now() + pauseMs };
      // A slot that failed was not missed, also after a restart.
      await this.#keepState();
    } else {
      this.#state = afterSlot(this.#state, slotMs);
      this.#onTaken();
      await writeDocument(context.layout.schedule, this.#state);
    }
    // Until here, a crash finds the slot's snapshot through the journal. From here on, the state covers the slot.
    await context.journal.forget(id);
  }
}
