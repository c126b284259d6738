import { isDeepStrictEqual } from "node:util";
import {
  type Bus,
  type BusLink,
  type CatalogReader,
  destinationStates,
  eventsApplied,
  publishEvent,
  readBackups,
  readEvidence,
  ROLL_CALL_MS,
  situationOf,
} from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import {
  type ChangeLogSummary,
  type CloudEvent,
  type Failure,
  NodeName,
  type OpenProblem,
  type ProblemMemory,
  type StatusOutput,
  type VerdictRecord,
} from "@etcdward/contracts";
import {
  type BackupSummary,
  judgeStatus,
  NO_PROBLEMS,
  problemChanges,
  problemEvent,
  restartGraceMs,
  type Situation,
} from "@etcdward/policy";
import { Bell, type Log, Serial, sleep, toCloudEvent, together } from "@etcdward/runtime";
import { changesBetween, toRecord } from "./changes.ts";
import type { Holdings } from "./page/overview/inventory.ts";

/** Reading the reports is cheap, and a removed member should show within seconds. */
const LONGEST_POLL_MS = 500;
/** How long a verdict stands when the bus stops answering. */
const BLIND_AFTER_MS = 4000;
/** How long one replica's word stands that the bus refuses it something. */
const REFUSAL_STANDS_MS = 6000;
/** How long the reconciler gets to apply recent events, before a backup is called overdue. */
const CATCH_UP_MS = 1000;

const BUS_DOWN = {
  reason: "BusUnreachable",
  message: "the health service cannot read the bus, so it knows nothing",
  remedy: "Check nats-server.",
};
const BUS_SILENT = {
  reason: "BusUnreachable",
  message: "the NATS bus does not answer",
  remedy: "Check that nats-server runs, and has disk space.",
};

const isBusProblem = ({ reason }: OpenProblem) => reason.startsWith("Bus");
const isOverdueIn = ({ open }: ProblemMemory) => open.some(({ reason }) => reason === "BackupOverdue");

/** Holds the present status, and publishes each change of it. */
export class Judge {
  /** Rung after each change. */
  readonly bell = new Bell();
  /** The Nodes that match the selector. Undefined until Kubernetes has answered. */
  selected: string[] | undefined;
  record: VerdictRecord | undefined;
  /** What was open before this process started. It counts only while the bus has no record. */
  inherited: OpenProblem[] = [];
  backup: BackupSummary | undefined;
  /** What `backup` was judged from, and when. */
  inventory: { holdings: Holdings; warnings: Failure[]; at: number } | undefined;
  /** What the last pass saw of continuous backup. */
  changes: ChangeLogSummary | undefined;
  readonly #config: Config;
  readonly #log: Log;
  readonly #link: BusLink;
  #latest: { status: StatusOutput; at: number } | undefined;
  /** The problems as of the last look that found no bus, until one finds it again. */
  #whileBlind: ProblemMemory | undefined;
  #clockOffsetMs = Date.now() - performance.now();
  readonly #startedAt = performance.now();

  constructor(config: Config, log: Log, link: BusLink) {
    this.#config = config;
    this.#log = log;
    this.#link = link;
    if (config.kubernetes.nodeSelector === undefined) this.selected = [];
  }

  get #blindAfterMs() {
    return Math.min(this.#config.health.staleAfter, BLIND_AFTER_MS);
  }

  /** The bus's time, carried forward from the last look. */
  get nowMs() {
    return Math.round(performance.now() + this.#clockOffsetMs);
  }

  /** False in the first moments, when "unknown" would only undo what a predecessor knew. */
  get hasOpinion() {
    return this.#latest !== undefined || performance.now() - this.#startedAt > BLIND_AFTER_MS;
  }

  get isBlind() {
    return !this.#latest || performance.now() - this.#latest.at > this.#blindAfterMs;
  }

  /** The last verdict that rested on evidence, however old. Only for showing with its age. */
  get lastKnown() {
    return this.#latest;
  }

  /** Old evidence reads unknown: without the bus, every node that was expected is stale, and no problem closes. */
  get status(): StatusOutput {
    if (this.#latest && !this.isBlind) return this.#latest.status;
    const nodes = new Set([...(this.record?.nodes.map(({ node }) => node) ?? []), ...(this.selected ?? [])]);
    const reports = [...nodes].map((node) => ({
      node,
      observation: null,
      defragmenting: false,
      ageMs: 0,
      stopped: true,
    }));
    const { nowMs } = this;
    const sinceMs = Math.round((this.#latest?.at ?? this.#startedAt) + this.#clockOffsetMs);
    const situation: Situation = {
      evidence: { reports, selected: [], lastIds: new Map(), staleAfterMs: this.#config.health.staleAfter, nowMs },
      backups: this.backup,
      destinations: [],
      services: { sinceMs, joinGraceMs: 0, expectedSinceMs: new Map(), noReconcilerSinceMs: undefined, refusals: [] },
      busFailure: { ...(this.#link.refusal ?? this.#link.failure ?? BUS_SILENT), sinceMs },
    };
    const { status, memory } = judgeStatus(
      situation,
      this.record?.problems ?? { ...NO_PROBLEMS, open: this.inherited },
      [BUS_DOWN],
    );
    this.#whileBlind = memory;
    return status;
  }

  /** The inventory may be large, so backups are judged in a loop of their own. */
  async follow(bus: Bus, catalog: CatalogReader, connected: AbortSignal) {
    const { cluster, health } = this.#config;
    const every = (ms: number, step: (signal: AbortSignal) => Promise<void>) => async (signal: AbortSignal) => {
      for (; !signal.aborted; await sleep(ms, signal)) await step(signal);
    };
    const readings = new Serial();
    const readInventory = (signal: AbortSignal) =>
      readings.run(async () => {
        const { roster, snapshots, warnings, summary } = await readBackups(bus, catalog, signal);
        const destinations = destinationStates(roster).map(({ name }) => name);
        const holdings = { cluster, snapshots, copies: catalog.listedCopies, destinations };
        this.inventory = { holdings, warnings, at: performance.now() };
        this.backup = summary;
      });
    const catchUp = (signal: AbortSignal) => eventsApplied(bus, CATCH_UP_MS, signal).then(() => readInventory(signal));
    await together(connected, [
      every(Math.min(health.interval, LONGEST_POLL_MS), (signal) => this.#judge(bus, () => catchUp(signal))),
      every(health.interval, readInventory),
    ]);
  }

  /** `catchUp` reads the inventory afresh. It is left out when that has just been done. */
  async #judge(bus: Bus, catchUp?: () => Promise<void>): Promise<void> {
    // Before the reading: a process that is paused in the middle of it must not take the result for fresh.
    const at = performance.now();
    const evidence = await readEvidence(bus);
    const { roster, warnings, last, revision, store } = evidence;
    // After a wipe, the first agent to report again must not be taken for the whole cluster.
    if (roster.ageMs < ROLL_CALL_MS) return;
    // What this process remembers outlives a wipe of the bus, and a replica of the last release, which keeps no problems.
    const memory = last ?? this.record;
    const inherited = { ...NO_PROBLEMS, open: this.inherited.filter((each) => !isBusProblem(each)) };
    const known = last?.problems ?? this.record?.problems ?? inherited;
    const outage = this.#outageAfter(known);
    const selected = this.selected ?? memory?.selected ?? [];
    const refusal = this.#refusalAfter(last?.refusal, roster.nowMs);
    const situation = situationOf(bus, evidence, this.backup, { nodes: memory?.nodes ?? [], selected, refusal });
    // Reports that aged while the bus was away say nothing against their agents, and it may have been before this start.
    const wasAway = at - (this.#latest?.at ?? -Infinity) > restartGraceMs(situation) / 2;
    const recoveredAtMs = wasAway ? Math.round(roster.nowMs) : outage.recoveredAtMs;
    const { status, memory: problems } = judgeStatus(situation, { ...outage, recoveredAtMs }, warnings);
    // The inventory's last reading may be from before an agent or a destination came back.
    if (catchUp && isOverdueIn(problems) && !isOverdueIn(known)) return catchUp().then(() => this.#judge(bus));
    const record = { ...toRecord(status, memory, selected, roster.nowMs), problems, ...(refusal && { refusal }) };
    this.#clockOffsetMs = roster.nowMs - performance.now();
    this.#latest = { status, at };
    this.record = record;
    this.changes = evidence.pass?.changes;
    if (isDeepStrictEqual(record, last) && outage === known) return void (this.#whileBlind = undefined);

    this.bell.ring();
    // The events first, with ids made from the record that they follow: a crash or a second replica repeats them exactly.
    const origin = { cluster: this.#config.cluster, service: "health", node: null } as const;
    const changes = changesBetween(memory, record, status).map(({ node, payload }) => {
      const key = JSON.stringify([roster.nowMs - roster.ageMs, revision, node, payload.data]);
      return toCloudEvent({ ...origin, node: NodeName.safeParse(node).data ?? null }, { ...payload, key });
    });
    const stored = (last?.unpublished ?? []).map((change) => toCloudEvent(origin, problemEvent(change)));
    for (const event of [...stored, ...changes]) await this.#publish(bus, event);
    const unpublished = [
      ...problemChanges(known.open, outage.open, roster.nowMs),
      ...problemChanges(outage.open, problems.open, roster.nowMs),
    ];
    const isStored = (await store(unpublished.length > 0 ? { ...record, unpublished } : record)) !== undefined;
    if (isStored) this.#whileBlind = undefined;
    // At once, to publish them.
    if (isStored && unpublished.length > 0) await this.#judge(bus, catchUp);
  }

  #refusalAfter(stored: VerdictRecord["refusal"], nowMs: number): VerdictRecord["refusal"] {
    const [own, leftMs] = [this.#link.refusal, (stored?.untilMs ?? 0) - nowMs];
    if (!own || leftMs > REFUSAL_STANDS_MS / 2) return leftMs > 0 ? stored : undefined;
    const { forMs, ...failure } = own;
    return { ...failure, sinceMs: Math.round(nowMs - forMs), untilMs: Math.round(nowMs + REFUSAL_STANDS_MS) };
  }

  /** The problems that were `known` on the bus, with the bus's own if this process has seen it fail since. */
  #outageAfter(known: ProblemMemory): ProblemMemory {
    const own = this.#whileBlind?.open.find(isBusProblem);
    // Another replica may have got back first, and told of the outage.
    if (!own || known.open.some(isBusProblem) || known.recoveredAtMs > Date.parse(own.since)) return known;
    return { ...known, open: [...known.open, own] };
  }

  async #publish(bus: Bus, event: CloudEvent) {
    await publishEvent(bus, event);
    const { node, reason } = event.data;
    this.#log.info({ event: event.type.replace("io.etcdward.", ""), about: node, reason }, "health changed");
  }
}
