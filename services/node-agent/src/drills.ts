import { randomUUID } from "node:crypto";
import { type Bus, holdLease } from "@etcdward/bus";
import { scheduleOf } from "@etcdward/config";
import { type Copy, iso, parseDocument, Proof, toFailure } from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import { chooseDrillCopy } from "@etcdward/policy";
import { makeFolder, repeat, sleep } from "@etcdward/runtime";
import { surveyFolder } from "@etcdward/store";

const LONGEST_SLEEP_MS = 5000;

/** Proves the newest stored snapshot at each slot of `drill.schedule`. A lease on the bus keeps it to one drill at a time. */
export class Drills {
  readonly #member: Member;
  readonly #bus: (() => Bus | undefined) | undefined;
  #known = new Map<string, Copy>();

  constructor(member: Member, bus: (() => Bus | undefined) | undefined) {
    this.#member = member;
    this.#bus = bus;
  }

  async run(stop: AbortSignal) {
    const { config, log, layout } = this.#member;
    const schedule = scheduleOf(config, "drill");
    if (!schedule) return sleep(Infinity, stop);
    await (await import("./recovery.ts")).sweepWorkspaces(layout.work);
    const holder = `${config.node}/${randomUUID()}`;
    let slotMs = schedule.next(Date.now());
    return repeat(stop, { what: "the drill schedule", log, everyMs: LONGEST_SLEEP_MS }, async () => {
      slotMs = Math.min(slotMs, schedule.next(Date.now()));
      const bus = this.#bus?.();
      const untilSlotMs = slotMs - Date.now();
      if (untilSlotMs > 0) return Math.min(LONGEST_SLEEP_MS, untilSlotMs);
      // Without its bus, the slot waits.
      if (this.#bus && !bus) return LONGEST_SLEEP_MS;
      const drill = (signal: AbortSignal) => this.#drill(iso(slotMs), signal);
      try {
        await (bus ? holdLease(bus, holder, stop, drill, "drill") : drill(stop));
      } finally {
        slotMs = schedule.next(Date.now());
      }
      return 0;
    });
  }

  /** Chooses from the bucket, or without one from this disk. */
  async #choose(signal: AbortSignal) {
    const { config, folder, shelf } = this.#member;
    const survey = folder && (await surveyFolder(folder, (name) => this.#known.get(name), signal));
    if (survey) this.#known = survey.copies;
    const copies = survey ? [...survey.copies.values()] : await shelf.copies();
    return chooseDrillCopy(copies, config.cluster, survey?.nowMs ?? Date.now());
  }

  async #drill(slot: string, signal: AbortSignal) {
    const member = this.#member;
    const { config, folder, shelf, layout, log } = member;
    const copy = await this.#choose(signal);
    if (!copy) return;
    const { name, location, manifest } = copy;
    // Another agent has served this slot. One that could not, for want of a key, stored nothing.
    const stored = await folder?.readSidecar(name, "proof", signal);
    const lastSlot = await Promise.try(() => stored && parseDocument(Proof, stored.text, "a proof").slot).catch(
      () => undefined,
    );
    if (lastSlot !== undefined && lastSlot >= slot) return;

    const { drillSnapshot, isDamage, openWorkspace } = await import("./recovery.ts");
    makeFolder(layout.work);
    await using workspace = await openWorkspace(layout.work, signal);
    const source = { name, location, manifest, ...(folder ? { folder } : { path: shelf.pathOf(name) }) };
    try {
      const drill = { by: `agent@${config.node}`, workspace: workspace.folder, slot, onProgress() {} };
      const { revision, keys } = await drillSnapshot(member, source, drill, signal);
      log.info({ snapshot: name, revision, keys }, "drill passed");
    } catch (error) {
      signal.throwIfAborted();
      const { message, ...details } = toFailure(error);
      if (isDamage(error)) log.error({ snapshot: name, ...details }, `the drill found damage: ${message}`);
      else log.warn({ snapshot: name, ...details }, `could not drill: ${message}`);
    }
  }
}
