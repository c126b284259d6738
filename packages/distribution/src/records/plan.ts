import type { Copy } from "@etcdward/contracts";
import type { PresentRecord } from "./api.ts";
import { hasExpired, MAX_FAILURES } from "./failures.ts";
import { DIGEST, ownerLabels, type WantedRecord } from "./wanted.ts";

type AnyRecord = WantedRecord | PresentRecord;

export interface Situation {
  cluster: string;
  nowMs: number;
  /** The whole inventory, with the copies that get no record. */
  copies: readonly Pick<Copy, "name" | "holder">[];
  /** Whether a copy that the inventory lacks on this node, or with null in the bucket, is known to be gone. */
  isComplete: (holder: string | null) => boolean;
  /** Of copies and of failures. */
  wanted: readonly WantedRecord[];
  present: readonly PresentRecord[];
  /** Names that somebody else deleted, and whose time to come back has not come. */
  resting: ReadonlySet<string>;
}

type KeepReason =
  | "UpToDate"
  | "NotOurs"
  | "Terminating"
  | "RecordedByOthers"
  | "DeletedByOthers"
  | "RecentFailure"
  | "InventoryIncomplete";

export type Action = { name: string } & (
  | { kind: "create"; reason: "Missing"; wanted: WantedRecord }
  | { kind: "update"; reason: "Changed"; wanted: WantedRecord; present: PresentRecord }
  | { kind: "delete"; reason: "Gone" | "Superseded" | "Expired"; present: PresentRecord }
  | { kind: "keep"; reason: KeepReason }
);

export const isOurs = ({ metadata }: PresentRecord, cluster: string) =>
  Object.entries(ownerLabels(cluster)).every(([label, value]) => metadata.labels?.[label] === value);

export const isFailure = ({ status }: AnyRecord) => Boolean(status?.error);
const failedAtMs = ({ status }: AnyRecord) => Date.parse(status?.error?.time ?? "");
const holderOf = ({ spec }: AnyRecord) => (spec.s3 ? null : spec.nodeName);
const copyKey = (holder: string | null, name: string) => `${holder ?? ""}/${name}`;
const copyKeyOf = (record: AnyRecord) => copyKey(holderOf(record), record.spec.snapshotName);
/** Every node has the same paths, and the bucket is everybody's. */
const fileKeyOf = (record: AnyRecord) => copyKey(holderOf(record), record.spec.location);

/** One action for each name. Writes come newest first and before deletions, so a renamed record leaves no gap. */
export function planRecords(situation: Situation): Action[] {
  const { cluster, nowMs, isComplete, resting } = situation;
  const stored = new Set(situation.copies.map(({ holder, name }) => copyKey(holder, name)));
  const present = new Map(situation.present.map((record) => [record.metadata.name, record]));
  const ours = situation.present.filter((record) => isOurs(record, cluster));
  const theirFiles = new Set(
    situation.present.filter((record) => !isOurs(record, cluster) && !isFailure(record)).map(fileKeyOf),
  );

  // A failure that is only in the cluster counts too: the bus may have lost its event.
  const newestFailures = [...situation.wanted, ...ours]
    .filter((record) => isFailure(record) && !hasExpired(failedAtMs(record), nowMs) && !stored.has(copyKeyOf(record)))
    .toSorted((a, b) => failedAtMs(b) - failedAtMs(a) || a.metadata.name.localeCompare(b.metadata.name));
  const keptFailures = new Set(
    [...new Set(newestFailures.map(({ metadata }) => metadata.name))].slice(0, MAX_FAILURES),
  );
  const isCalledFor = (record: WantedRecord) => {
    if (!isFailure(record)) return true;
    // An inventory that is being rebuilt must not let an old failure replace the record of the later success.
    const before = present.get(record.metadata.name);
    return keptFailures.has(record.metadata.name) && (!before || isFailure(before));
  };

  function planWanted(wanted: WantedRecord): Action {
    const { name, annotations } = wanted.metadata;
    const before = present.get(name);
    if (!before) {
      if (theirFiles.has(fileKeyOf(wanted))) return { kind: "keep", name, reason: "RecordedByOthers" };
      if (resting.has(name)) return { kind: "keep", name, reason: "DeletedByOthers" };
      return { kind: "create", name, reason: "Missing", wanted };
    }
    if (!isOurs(before, cluster)) return { kind: "keep", name, reason: "NotOurs" };
    if (before.metadata.deletionTimestamp) return { kind: "keep", name, reason: "Terminating" };
    if (before.metadata.annotations?.[DIGEST] === annotations[DIGEST])
      return { kind: "keep", name, reason: "UpToDate" };
    return { kind: "update", name, reason: "Changed", wanted, present: before };
  }

  function planUnwanted(record: PresentRecord): Action {
    const { name, deletionTimestamp } = record.metadata;
    const isStored = stored.has(copyKeyOf(record));
    if (deletionTimestamp) return { kind: "keep", name, reason: "Terminating" };
    if (isFailure(record)) {
      if (keptFailures.has(name)) return { kind: "keep", name, reason: "RecentFailure" };
      return { kind: "delete", name, reason: isStored ? "Superseded" : "Expired", present: record };
    }
    if (!isComplete(holderOf(record))) return { kind: "keep", name, reason: "InventoryIncomplete" };
    return { kind: "delete", name, reason: isStored ? "Superseded" : "Gone", present: record };
  }

  const wanted = situation.wanted
    .filter(isCalledFor)
    .toSorted((a, b) => Date.parse(b.status.creationTime) - Date.parse(a.status.creationTime));
  const names = new Set(wanted.map(({ metadata }) => metadata.name));
  return [...wanted.map(planWanted), ...ours.filter(({ metadata }) => !names.has(metadata.name)).map(planUnwanted)];
}
