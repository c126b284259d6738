import { type Bus, type BusLink, judgeRoster, readRoster, type Roster } from "@etcdward/bus";
import type { Recorder } from "@etcdward/changes";
import type { EventPayload, Failure, NodeFacts } from "@etcdward/contracts";
import { backlogFacts, diskFacts, type NodeContext, readAcknowledgedGap, type Uploader } from "@etcdward/node";
import { type ClusterVerdict, isLossSettled, toReports } from "@etcdward/policy";
import { sleep } from "@etcdward/runtime";
import type { Drills } from "./drills.ts";
import type { MemberMonitor } from "./member-monitor.ts";
import type { MemberProbes } from "./member-probes.ts";

/** An answer that took longer says little about the bus's clock. */
const LONGEST_CLOCK_READING_MS = 5000;

interface Parts {
  uploaders: readonly Uploader[];
  monitor: MemberMonitor;
  probes: MemberProbes;
  drills: Drills;
  link: BusLink | undefined;
  recorder: Recorder | undefined;
}

/** Gathers what the list of problems needs to know of this node, besides its member. */
export class FactFinder {
  /** As the bus last showed. */
  isOtherRecording = false;
  readonly #context: NodeContext;
  readonly #parts: Parts;
  /** By destination. */
  readonly #failingSince = new Map<string, number>();
  #fromRoster: Pick<NodeFacts, "clockAheadMs" | "activePeers"> = {};
  #saveFailure: Failure | undefined;
  #contestedAt = -Infinity;

  constructor(context: NodeContext, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  onEvent({ type, data }: EventPayload) {
    if (type === "snapshot.saved") this.#saveFailure = undefined;
    if (type === "snapshot.failed")
      this.#saveFailure = { reason: data.reason, message: data.message, remedy: data.remedy };
  }

  /** Two agents of one name do not always write in strict turns, so one sighting counts for a while. */
  get isDuplicate() {
    const { interval, staleAfter } = this.#context.config.health;
    return performance.now() - this.#contestedAt < Math.max(staleAfter, 3 * interval);
  }

  noteDuplicate() {
    this.#contestedAt = performance.now();
  }

  async read(): Promise<NodeFacts> {
    const { monitor, drills, link, recorder } = this.#parts;
    const acknowledgedGap = recorder && (await readAcknowledgedGap(this.#context.layout));
    return {
      disk: await diskFacts(this.#context),
      ...(this.isDuplicate && { duplicate: true }),
      uploads: this.#uploads(),
      saveFailure: this.#saveFailure,
      refusal: link?.refusal,
      drills: drills.facts,
      recording: recorder && { ...recorder.facts, acknowledgedGap },
      ...this.#fromRoster,
      ...monitor.highWater.facts,
    };
  }

  #uploads(): NodeFacts["uploads"] {
    const uploads: NodeFacts["uploads"] = {};
    for (const { backlog, waiting: files } of this.#parts.uploaders) {
      if (!backlog.destination) continue;
      const { name } = backlog.destination;
      const { waiting, failure = this.#parts.recorder?.failureOf(name) } = backlogFacts(files);
      const since = this.#failingSince.get(name) ?? performance.now();
      if (failure) this.#failingSince.set(name, since);
      else this.#failingSince.delete(name);
      uploads[name] = { waiting, failure: failure && { ...failure, forMs: Math.round(performance.now() - since) } };
    }
    return uploads;
  }

  /** Learns what only the other agents' reports can show. The last answer stands while the bus is down. */
  async compareWithOthers(bus: Bus, signal: AbortSignal) {
    const { config } = this.#context;
    const { monitor, probes } = this.#parts;
    for (; !signal.aborted; await sleep(config.health.interval, signal)) {
      const askedAtMs = Date.now();
      const roster = await readRoster(bus);
      const tookMs = Math.abs(Date.now() - askedAtMs);
      const clockAheadMs =
        tookMs < LONGEST_CLOCK_READING_MS ? Math.round(askedAtMs - roster.nowMs) : this.#fromRoster.clockAheadMs;
      const cluster = judgeRoster(bus, roster);
      const own = cluster.members.find(({ node }) => node === config.node);
      probes.heed(own);
      this.isOtherRecording = roster.agents.some(
        ({ node, fresh, facts }) => fresh && node !== config.node && facts?.recording?.isRecorder,
      );
      const reports = toReports(roster.agents);
      const report = reports.find(({ node }) => node === config.node);
      const isSameLoss = report?.facts?.loss?.from.revision === monitor.highWater.facts.loss?.from.revision;
      if (own?.ready && report?.facts?.loss && isSameLoss && isLossSettled(report, reports)) monitor.highWater.settle();
      const activePeers = this.#isAnyoneSilent(roster, cluster) ? await monitor.activePeers(signal) : undefined;
      this.#fromRoster = { clockAheadMs, activePeers };
    }
  }

  /** Well before a report is stale, so that the answer is there when the verdict needs it. */
  #isAnyoneSilent({ agents }: Roster, { members }: ClusterVerdict) {
    const { interval, staleAfter } = this.#context.config.health;
    const isLate = (node: string) => {
      const agent = agents.find((each) => each.node === node);
      return !agent?.fresh || agent.ageMs > Math.max(staleAfter / 3, 2 * interval);
    };
    return members.some(({ node, id }) => id !== null && isLate(node));
  }
}
