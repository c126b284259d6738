import { hash, randomUUID } from "node:crypto";
import { askEach, type Source, sourceIn, sourceOnDisk, toView } from "@etcdward/backups";
import { type Bus, busError, holdLease } from "@etcdward/bus";
import { listTimelines } from "@etcdward/changes";
import { scheduleOf } from "@etcdward/config";
import {
  type Copy,
  type Failure,
  iso,
  type NodeFacts,
  placeOf,
  Proof,
  toFailure,
  tryDocument,
} from "@etcdward/contracts";
import { causeOf, drillPlan, type NodeContext, openWorkspace, sweepWorkspaces } from "@etcdward/node";
import { chooseDrillCopy } from "@etcdward/policy";
import { makeFolder, repeat, sleep } from "@etcdward/runtime";
import { type Destination, scanFolder } from "@etcdward/store";

const LONGEST_SLEEP_MS = 5000;

type Failures = Pick<NonNullable<NodeFacts["drills"]>, "failure" | "momentFailure">;

/** Proves the newest stored snapshot at each slot of `drill.schedule`. A lease on the bus keeps it to one drill at a time. */
export class Drills {
  readonly #context: NodeContext;
  readonly #bus: (() => Bus | undefined) | undefined;
  readonly #known = new Map<Destination, Map<string, Copy>>();
  readonly #startedAtMs = Date.now();
  #last: ({ slotMs: number } & Failures) | undefined;

  constructor(context: NodeContext, bus: (() => Bus | undefined) | undefined) {
    this.#context = context;
    this.#bus = bus;
  }

  get facts(): NodeFacts["drills"] {
    const plan = drillPlan(this.#context.config, this.#startedAtMs);
    return plan && { ...plan, ...this.#last };
  }

  async run(stop: AbortSignal) {
    const { config, log, layout } = this.#context;
    const schedule = scheduleOf(config, "drill");
    if (!schedule) return sleep(Infinity, stop);
    await sweepWorkspaces(layout.work);
    const holder = `${config.node}/${randomUUID()}`;
    let slotMs = schedule.next(Date.now());
    return repeat(stop, { what: "the drill schedule", log, everyMs: LONGEST_SLEEP_MS }, async () => {
      slotMs = Math.min(slotMs, schedule.next(Date.now()));
      const bus = this.#bus?.();
      const untilSlotMs = slotMs - Date.now();
      if (untilSlotMs > 0) return Math.min(LONGEST_SLEEP_MS, untilSlotMs);
      // Without its bus, the slot waits.
      if (this.#bus && !bus) return LONGEST_SLEEP_MS;
      const dueMs = slotMs;
      const drill = async (signal: AbortSignal) => {
        try {
          this.#last = { slotMs, ...(await this.#drill(iso(slotMs), signal)) };
        } finally {
          if (!signal.aborted) slotMs = schedule.next(Date.now());
        }
      };
      // A slot that is still due was held up by the bus, and is tried again.
      await (bus ? holdLease(bus, holder, stop, drill, "drill") : drill(stop)).catch((error: unknown) => {
        throw slotMs === dueMs ? busError(error, config) : error;
      });
      return 0;
    });
  }

  /** Chooses from the destinations, or without any from this disk. Undefined if there is nothing to do in this slot. */
  async #choose(slot: string, signal: AbortSignal): Promise<Source | undefined> {
    const context = this.#context;
    const { config, destinations, disk, log, outbox } = context;
    const scan = (each: Destination, asking: AbortSignal) =>
      scanFolder(each, (name) => this.#known.get(each)?.get(name), asking);
    const asked = await askEach(destinations, scan, signal);
    for (const { destination, value } of asked.answers) this.#known.set(destination, value.copies);
    const local = destinations.length === 0 ? await disk.copies() : [];
    const { copies, failures, nowMs } = toView(
      asked.answers.map(({ value }) => value),
      asked.failures,
      local,
    );
    for (const { destination, error } of failures) {
      const { message, ...details } = toFailure(error);
      log.warn({ destination: destination.name, ...details }, `could not look for a snapshot to drill: ${message}`);
      const subject = { snapshot: "", location: destination.locationOf(""), destination: destination.name };
      await outbox.add({ type: "drill.skipped", data: { ...subject, message, ...details } });
      const skipped = { by: `agent@${config.node}`, outcome: "skipped", durationMs: 0 } as const;
      await context.history.add({
        kind: "drill",
        snapshot: "",
        destination: destination.name,
        ...skipped,
        ...causeOf(error),
      });
    }
    // Every agent comes to the same copy for one slot.
    const copy = chooseDrillCopy(copies, config.cluster, nowMs, hash("sha256", slot, "buffer").readUInt16BE());
    if (!copy) return undefined;
    const destination = destinations.find(({ name }) => name === placeOf(copy));
    if (!destination) return sourceOnDisk(context, copy);
    // Another agent has served this slot. One that could not, for want of a key, stored nothing.
    const stored = await destination.readSidecar(copy.name, "proof", signal).catch(() => undefined);
    const lastSlot = tryDocument(Proof, stored?.text)?.slot ?? "";
    const isServed = lastSlot >= slot || copies.some(({ proof }) => proof?.slot === slot && proof.result === "passed");
    return isServed ? undefined : sourceIn(destination, copy);
  }

  /** Says why the drill could not run. Damage that it finds is recorded with the copy instead. */
  async #drill(slot: string, signal: AbortSignal): Promise<Failures> {
    const context = this.#context;
    const { config, layout, log } = context;
    const source = await this.#choose(slot, signal);
    if (!source) return {};
    const { name } = source;
    const { drillSnapshot, isDamage } = await import("./recovery.ts");
    makeFolder(layout.work);
    try {
      await using workspace = await openWorkspace(layout.work, signal);
      const drill = { by: `agent@${config.node}`, workspace: workspace.folder, slot, onProgress() {} };
      const { revision, keys } = await drillSnapshot(context, source, drill, signal);
      log.info({ snapshot: name, revision, keys }, "drill passed");
    } catch (error) {
      signal.throwIfAborted();
      const { message, ...details } = toFailure(error);
      if (isDamage(error)) log.error({ snapshot: name, ...details }, `the drill found damage: ${message}`);
      else log.warn({ snapshot: name, ...details }, `could not drill: ${message}`);
      return isDamage(error) ? {} : { failure: toFailure(error) };
    }
    // Only now that the first drill's folder is gone, so that the two need no more room than one.
    return { momentFailure: config.continuous.enabled ? await this.#drillMoment(signal) : undefined };
  }

  async #drillMoment(signal: AbortSignal): Promise<Failure | undefined> {
    const context = this.#context;
    const { drillMoment } = await import("./recovery.ts");
    const reading = { context, ref: "@end", isClusterStated: true, by: `agent@${context.config.node}`, dryRun: false };
    try {
      const { timelines } = await listTimelines(context, "", true, signal);
      const timeline = timelines.at(-1)?.id;
      if (!timeline) return undefined;
      const { revision, provenRevision } = await drillMoment({ ...reading, timeline, onProgress() {}, signal });
      context.log.info({ timeline, revision, provenRevision }, "drill of a recorded moment passed");
      return undefined;
    } catch (error) {
      signal.throwIfAborted();
      const { message, ...details } = toFailure(error);
      context.log.error(details, `the drill of a recorded moment failed: ${message}`);
      return toFailure(error);
    }
  }
}
