// Gathers from the bus what status is computed from.
import {
  type BackupPlan,
  CALLS,
  type Failure,
  iso,
  type PassRecord,
  RECORDING_GAP,
  VerdictRecord,
} from "@etcdward/contracts";
import {
  type BackupSummary,
  type ClusterVerdict,
  type DestinationState,
  type Evidence,
  judgeCluster,
  judgeStatus,
  NO_PROBLEMS,
  type Situation,
  summariseBackups,
  toReports,
} from "@etcdward/policy";
import { callAgent } from "./calls.ts";
import { CatalogReader, NOT_BUILT, readPass } from "./catalog.ts";
import type { Bus } from "./connection.ts";
import { KeyValue } from "./key-value.ts";
import { readLease } from "./lease.ts";
import { readRoster, rollCall, type Roster } from "./presence.ts";
import { Turns } from "./turns.ts";

const VERDICT_KEY = "verdict";

type Memory = Pick<VerdictRecord, "nodes" | "selected" | "refusal">;

const evidenceOf = ({ config }: Bus, { agents, nowMs }: Roster, memory?: Memory): Evidence => ({
  reports: toReports(agents),
  selected: memory?.selected ?? [],
  lastIds: new Map(memory?.nodes.flatMap(({ node, lastId }) => (lastId ? [[node, lastId] as const] : []))),
  staleAfterMs: config.health.staleAfter,
  nowMs,
});

export const judgeRoster = (bus: Bus, roster: Roster, memory?: Memory): ClusterVerdict =>
  judgeCluster(evidenceOf(bus, roster, memory));

/** Reads all that a verdict rests on. The last verdict comes first, so the new one is never the older of the two. */
export async function readEvidence(bus: Bus) {
  const state = new KeyValue(bus, bus.names.stateBucket);
  const last = await state.get(VERDICT_KEY, VerdictRecord);
  const [roster, deferral, pass, lease] = await Promise.all([
    readRoster(bus),
    new Turns(bus).readDeferral(),
    readPass(bus),
    readLease(bus),
  ]);
  const obstacles = roster.agents.flatMap(({ node, fresh, maintenance: { obstacle } }) =>
    fresh && obstacle ? { ...obstacle, message: `${node}: ${obstacle.message}` } : [],
  );
  const warnings: Failure[] = [
    ...obstacles,
    ...(deferral ? [{ ...deferral, message: `defragmentation is deferred: ${deferral.message}` }] : []),
  ];
  const revision = last?.revision ?? 0;
  return {
    roster,
    warnings,
    pass: pass?.value,
    lease,
    last: last?.value,
    revision,
    store: (record: VerdictRecord) => state.compareAndSet(VERDICT_KEY, record, revision),
  };
}
type BusEvidence = Awaited<ReturnType<typeof readEvidence>>;

/** An agent from before destinations names none, and has at most the one that is now called s3. */
const locationsOf = ({ destination, destinations }: BackupPlan) =>
  destinations ?? (destination ? { s3: destination } : {});

/** Those that any agent or the reconciler has, by name. */
export function destinationStates({ agents }: Roster, pass?: PassRecord): DestinationState[] {
  const locations = new Map(agents.flatMap(({ backup }) => Object.entries(locationsOf(backup))));
  const names = new Set([...locations.keys(), ...Object.keys(pass?.destinations ?? {})]);
  return [...names].sort().map((name) => {
    const own = pass?.destinations?.[name];
    // A reconciler from before destinations has only the one failure.
    const failure = pass?.destinations ? own?.failure : name === "s3" && pass?.failure;
    return {
      name,
      location: own?.location ?? locations.get(name),
      failure: failure ? { ...failure, sinceMs: own?.failingSinceMs } : undefined,
      clockAheadMs: own?.clockAheadMs,
    };
  });
}

/** The summary is undefined until the inventory has been built, and while a missing backup may be on a disk that it lacks. */
export async function readBackups(bus: Bus, catalog: CatalogReader, signal: AbortSignal) {
  const roster = await readRoster(bus);
  const { snapshots, warnings = [] } = await catalog.list(signal);
  const plans = roster.agents.map(({ backup }) => backup);
  const summary = summariseBackups(snapshots, bus.config.cluster, plans, roster.nowMs);
  const mayBeUnlisted = catalog.unaskedNodes.length > 0 && !plans.some(({ destination }) => destination);
  const isKnown = !warnings.includes(NOT_BUILT) && !(summary.overdue && mayBeUnlisted);
  return { roster, snapshots, warnings, summary: isKnown ? summary : undefined };
}

export function situationOf(
  bus: Bus,
  { roster, pass, lease }: BusEvidence,
  backups: BackupSummary | undefined,
  memory: Memory | undefined,
): Situation {
  const sinceMs = roster.nowMs - roster.ageMs;
  return {
    evidence: evidenceOf(bus, roster, memory),
    backups,
    // With nobody to try again, the last pass's failure may be long over.
    destinations: destinationStates(roster, lease.holder ? pass : undefined),
    services: {
      sinceMs,
      joinGraceMs: bus.config.health.joinGrace,
      expectedSinceMs: new Map(memory?.nodes.map(({ node, expectedSinceMs }) => [node, expectedSinceMs])),
      noReconcilerSinceMs: lease.holder ? undefined : (lease.writtenAtMs ?? sinceMs),
      refusals: [
        ...(lease.refusal ? [{ ...lease.refusal, who: "the reconciler" }] : []),
        ...(memory?.refusal && memory.refusal.untilMs > roster.nowMs
          ? [{ ...memory.refusal, who: "the health service" }]
          : []),
      ],
    },
  };
}

/** The health service's own answer, from the same evidence, so it needs no health service. */
export async function readStatus(bus: Bus, signal: AbortSignal) {
  await rollCall(bus, signal);
  const [evidence, backups] = await Promise.all([readEvidence(bus), readBackups(bus, new CatalogReader(bus), signal)]);
  const { last, warnings } = evidence;
  const situation = situationOf(bus, evidence, backups.summary, last);
  const services = situation.services && { ...situation.services, isMemoryBorrowed: true };
  return judgeStatus({ ...situation, services }, last?.problems ?? NO_PROBLEMS, [...warnings, ...backups.warnings])
    .status;
}

/** Has each running agent record it, and names those that did. One is enough: the others learn it from that one. */
export async function acknowledgeOnAgents(bus: Bus, id: string, by: string, signal: AbortSignal) {
  const { agents: reporting } = await readRoster(bus);
  const agents = reporting.filter(({ fresh, facts }) => fresh && facts);
  const gaps = reporting.flatMap(({ facts }) => facts?.recording?.gap ?? []);
  const untilRevision = gaps.sort((a, b) => Date.parse(b.until) - Date.parse(a.until))[0]?.untilRevision ?? 0;
  const tell = (node: string) =>
    id === RECORDING_GAP
      ? callAgent(bus, node, CALLS.acknowledgeGap, { version: 1, untilRevision }, signal)
      : callAgent(bus, node, CALLS.acknowledge, { version: 1, at: iso(Date.now()), by }, signal);
  const answers = await Promise.allSettled(agents.map(({ node }) => tell(node).then(() => node)));
  const nodes = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  const failed = answers.find((answer) => answer.status === "rejected");
  if (nodes.length === 0 && failed) throw failed.reason;
  return nodes;
}
