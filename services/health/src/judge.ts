import { isDeepStrictEqual } from "node:util";
import { type Bus, type CatalogReader, judgeRoster, publishEvent, readEvidence, ROLL_CALL_MS } from "@etcdward/bus";
import type { Config } from "@etcdward/config";
import { type Failure, NodeName, type StatusOutput, type VerdictRecord } from "@etcdward/contracts";
import { type Holdings, judgeCluster, judgeFreshness, toStatus } from "@etcdward/policy";
import { Bell, type Log, sleep, toCloudEvent, together } from "@etcdward/runtime";
import { changesBetween, toRecord } from "./changes.ts";

/** Reading the reports is cheap, and a removed member should show within seconds. */
const LONGEST_POLL_MS = 500;
/** How long a verdict stands when the bus stops answering. */
const BLIND_AFTER_MS = 4000;

const BUS_DOWN = {
  reason: "BusUnreachable",
  message: "the health service cannot read the bus, so it knows nothing",
  remedy: "Check nats-server.",
};

/** Holds the present verdict, and publishes each change of it. */
export class Judge {
  /** Rung after each change. */
  readonly bell = new Bell();
  /** The Nodes that match the selector. Undefined until Kubernetes has answered. */
  selected: string[] | undefined;
  record: VerdictRecord | undefined;
  backup: StatusOutput["backup"] | undefined;
  /** What `backup` was judged from, and when. */
  inventory: { holdings: Holdings; warnings: Failure[]; at: number } | undefined;
  readonly #config: Config;
  readonly #log: Log;
  #latest: { status: StatusOutput; at: number } | undefined;
  readonly #startedAt = performance.now();

  constructor(config: Config, log: Log) {
    this.#config = config;
    this.#log = log;
    if (config.kubernetes.nodeSelector === undefined) this.selected = [];
  }

  get #blindAfterMs() {
    return Math.min(this.#config.health.staleAfter, BLIND_AFTER_MS);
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

  /** Old evidence reads unknown: without the bus, every node that was expected is stale. */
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
    const cluster = judgeCluster({ reports, selected: [], lastIds: new Map(), staleAfterMs: 0, nowMs: Date.now() });
    return toStatus(cluster, this.backup ?? { lastStoredAt: null, overdue: false }, [BUS_DOWN]);
  }

  /** The inventory may be large, so backups are judged in a loop of their own. */
  async follow(bus: Bus, catalog: CatalogReader, connected: AbortSignal) {
    const { cluster, health } = this.#config;
    const every = (ms: number, step: (signal: AbortSignal) => Promise<void>) => async (signal: AbortSignal) => {
      for (; !signal.aborted; await sleep(ms, signal)) await step(signal);
    };
    await together(connected, [
      every(Math.min(health.interval, LONGEST_POLL_MS), () => this.#judge(bus)),
      every(health.interval, async (signal) => {
        const [{ roster }, { snapshots, warnings = [] }] = await Promise.all([readEvidence(bus), catalog.list(signal)]);
        const copies = catalog.listedCopies;
        const hasBucket = roster.agents.some(({ backup }) => backup.destination);
        this.inventory = { holdings: { cluster, snapshots, copies, hasBucket }, warnings, at: performance.now() };
        this.backup = judgeFreshness(
          snapshots,
          cluster,
          roster.agents.map(({ backup }) => backup),
          roster.nowMs,
        );
      }),
    ]);
  }

  async #judge(bus: Bus) {
    // Before the reading: a process that is paused in the middle of it must not take the result for fresh.
    const at = performance.now();
    const { roster, warnings, last, revision, store } = await readEvidence(bus);
    // After a wipe, the first agent to report again must not be taken for the whole cluster.
    if (roster.ageMs < ROLL_CALL_MS) return;
    // What this process remembers outlives a wipe of the bus.
    const memory = last ?? this.record;
    const selected = this.selected ?? memory?.selected ?? [];
    const cluster = judgeRoster(bus, roster, { nodes: memory?.nodes ?? [], selected });
    const status = toStatus(cluster, this.backup ?? { lastStoredAt: null, overdue: false }, warnings);
    const record = toRecord(status, memory, selected, roster.nowMs);
    this.#latest = { status, at };
    this.record = record;
    if (isDeepStrictEqual(record, last)) return;

    this.bell.ring();
    // The events first, with ids made from the record that they follow: a crash or a second replica repeats them exactly.
    for (const { node, happening } of changesBetween(memory, record, status)) {
      const origin = {
        cluster: this.#config.cluster,
        service: "health",
        node: NodeName.safeParse(node).data ?? null,
      } as const;
      const key = JSON.stringify([roster.nowMs - roster.ageMs, revision, node, happening.data]);
      await publishEvent(bus, toCloudEvent(origin, { ...happening, key }));
      this.#log.info(
        { event: happening.type, about: node, reason: "reason" in happening.data ? happening.data.reason : undefined },
        "health changed",
      );
    }
    await store(record);
  }
}
