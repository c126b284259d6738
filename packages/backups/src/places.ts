// A place is a node's disk or a destination. Every operation here works on all of them.
import type { Config } from "@etcdward/config";
import type {
  AdoptRequest,
  ChangeRequest,
  Copy,
  CopyResult,
  EventPayload,
  Note,
  PruneRequest,
} from "@etcdward/contracts";
import type { History } from "@etcdward/node";
import type { Log } from "@etcdward/runtime";
import { type Destination, lookUpCopy, type Scan, scanFolder } from "@etcdward/store";
import pMap from "p-map";
import { askEach, type Unanswered } from "./asking.ts";

const LOOKUPS_AT_ONCE = 4;

/** The nodes' disks, as far as the caller can reach them: its own, or over the bus each agent's. */
export interface Disks {
  /** For a node that is silent, those last known. */
  copies(signal: AbortSignal): Promise<Copy[]>;
  note(holder: string, notes: Note[], signal: AbortSignal): Promise<void>;
  change(request: ChangeRequest, signal: AbortSignal): Promise<CopyResult[]>;
  prune(request: PruneRequest, signal: AbortSignal): Promise<CopyResult[]>;
  adopt(request: AdoptRequest, signal: AbortSignal): Promise<CopyResult[]>;
}

export interface Places {
  config: Config;
  log: Log;
  destinations: readonly Destination[];
  disks: Disks;
  history: Pick<History, "add">;
  /** `node` is the one that took the snapshot, if that is known. */
  publish: (node: string | null, payload: EventPayload) => Promise<unknown>;
  /** False on a rescue host that was never told its cluster. It then takes any cluster's snapshot for its own. */
  isClusterStated: boolean;
  /** Every copy, for a caller that has them without reading storage. */
  remembered?: () => Copy[];
}

/** What the places held at one time. */
export interface View {
  /** Of each destination that could be read whole. */
  scans: Scan[];
  failures: Unanswered[];
  /** Every copy in those destinations and on the disks, and those remembered of the other destinations. */
  copies: Copy[];
  /** A store's time, if one answered. */
  nowMs: number;
}

export function toView(scans: Scan[], failures: Unanswered[], others: readonly Copy[]): View {
  const whole = scans.filter(({ failure }) => !failure);
  return {
    scans: whole,
    failures: [
      ...failures,
      ...scans.flatMap(({ destination, failure }) => (failure ? { destination, error: failure } : [])),
    ],
    copies: [...whole.flatMap(({ copies }) => [...copies.values()]), ...others],
    nowMs: whole[0]?.nowMs ?? Date.now(),
  };
}

/** Reads every place. A destination that cannot be read is among the failures, and fails nothing else. */
export async function readPlaces({ destinations, disks }: Places, signal: AbortSignal, options?: { haveOne: boolean }) {
  const [local, { answers, failures }] = await Promise.all([
    disks.copies(signal),
    askEach(destinations, (each, asking) => scanFolder(each, () => undefined, asking), signal, options),
  ]);
  return toView(
    answers.map(({ value }) => value),
    failures,
    local,
  );
}

/** The destinations' copies of these names, asked for one by one. */
export async function lookUpCopies(
  destinations: readonly Destination[],
  names: readonly string[],
  { needsPin = false, haveOne = false },
  signal: AbortSignal,
): Promise<{ copies: Copy[]; failures: Unanswered[] }> {
  const lookUp = (destination: Destination, asking: AbortSignal) =>
    pMap(names, (name) => lookUpCopy(destination, name, { needsPin }, asking), { concurrency: LOOKUPS_AT_ONCE });
  const { answers, failures } = await askEach(destinations, lookUp, signal, { haveOne });
  return { copies: answers.flatMap(({ value }) => value.flatMap((copy) => copy ?? [])), failures };
}
