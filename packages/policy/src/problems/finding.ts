// What each rule about problems is given, and what it gives back.
import { type Failure, iso, type OpenProblem } from "@etcdward/contracts";
import type { ClusterVerdict, Evidence, Report } from "../health/verdicts.ts";
import type { BackupSummary } from "./summary.ts";

export interface DestinationState {
  name: string;
  location: string | undefined;
  /** Why it could not be listed when that was last tried. */
  failure?: (Failure & { sinceMs?: number | undefined }) | undefined;
  /** How far its clock was ahead of the one that `nowMs` is read from. */
  clockAheadMs?: number | undefined;
}

/** All that is known, over the bus or at first hand. */
export interface Situation {
  evidence: Evidence;
  /** Undefined while there is no inventory to go by. */
  backups: BackupSummary | undefined;
  destinations: readonly DestinationState[];
  /** Null in direct mode, which has only one look and so waits for nothing. */
  services: {
    /** Since when the bus has had this cluster's state. */
    sinceMs: number;
    joinGraceMs: number;
    /** The memory is another process's, which may have died long ago. What it lists has then not just ended. */
    isMemoryBorrowed?: boolean;
    /** When each node was first expected. */
    expectedSinceMs: ReadonlyMap<string, number>;
    noReconcilerSinceMs: number | undefined;
    /** What the bus denies to the reconciler or the health service. */
    refusals: readonly (Failure & { who: string; sinceMs: number })[];
  } | null;
  /** Why the bus cannot be used. */
  busFailure?: (Failure & { sinceMs?: number }) | undefined;
}

export interface Finding extends Pick<OpenProblem, "id" | "reason" | "severity" | "remedy"> {
  /** A function gets the problem's start, in words. */
  message: string | ((since: string) => string);
  /** Left out where the evidence does not say. */
  sinceMs?: number | undefined;
  /** It is no problem until it has lasted this long. */
  graceMs?: number;
  /** The id of the finding that, if it is there too, explains this one. */
  causedBy?: string | undefined;
  /** It would make a backup overdue. */
  stopsBackups?: boolean;
}

export type Rule = (situation: Situation, cluster: ClusterVerdict) => Finding[];

/** Long enough for etcd or a service to restart, as in a rolling update. */
export const restartGraceMs = ({ evidence }: Situation) => Math.max(evidence.staleAfterMs, 15_000);

/** The agents whose word is recent enough to count. */
export const freshReports = ({ evidence }: Situation): Report[] =>
  evidence.reports.filter(({ stopped, ageMs }) => !stopped && ageMs < evidence.staleAfterMs);

/** The time of something that a report places `agoMs` before itself. */
export const timeOf = ({ evidence }: Situation, { ageMs }: Report, agoMs: number) => evidence.nowMs - ageMs - agoMs;

/** Failures are worded to follow "error:", and problems as sentences. */
export const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.?$/, ".")}`;

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function listed(names: readonly string[], most = 5): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** In UTC, which every reader of one message can agree on. Within a day of now, the date is left out. */
export const timeInWords = (atMs: number, nowMs: number) =>
  `${iso(atMs)
    .slice(Math.abs(nowMs - atMs) < 86_400_000 ? 11 : 0, 16)
    .replace("T", " ")} UTC`;
