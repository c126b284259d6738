import {
  type Badge,
  type Copy,
  type CopyView,
  formatSize,
  type ListedSnapshot,
  type PointView,
  type Timeline,
} from "@etcdward/contracts";
import { chooseLatest } from "../freshness.ts";
import { type Flaw, flawOf } from "../soundness.ts";
import { count, facts } from "./wording.ts";

const POINTS_SHOWN = 12;
const SNAPSHOTS_SHOWN = 9;

export interface Holdings {
  cluster: string;
  /** Oldest first, as `buildCatalog` gives them. */
  snapshots: readonly ListedSnapshot[];
  copies: readonly Copy[];
  /** Agents upload, so only a copy in the bucket counts as stored. */
  hasBucket: boolean;
}

export interface Backups {
  timeline: Timeline;
  hasBucket: boolean;
  /** The newest sound, reachable, stored copy. */
  best: { createdAt: string; location: string; proven: boolean } | null;
  /** The newest snapshot, from before a wipe or restore, that holds a higher revision than the newest of all. */
  furtherAlong: string | null;
}

export const POINT_STATES = {
  stored: { tone: "good", label: "In the bucket" },
  onDisk: { tone: "good", label: "On disk" },
  localOnly: { tone: "warning", label: "Local only" },
  unreachable: { tone: "unknown", label: "Unreachable" },
  unchecked: { tone: "unknown", label: "No manifest" },
  unsound: { tone: "bad", label: "Unsound" },
} as const satisfies Record<string, Badge>;

const FLAWS: Record<Flaw, string> = {
  Damaged: "Damaged",
  NoQuorum: "Taken without quorum",
  Corrupt: "Taken under CORRUPT",
  FutureDated: "Dated in the future",
};

const isInBucket = (location: string) => location.startsWith("s3:");
const isUsable = ({ state }: CopyView) => state.tone === "good";

/** Groups snapshots into restore points. It walks the whole inventory, and its result is small whatever that holds. */
export function surveyBackups({ cluster, snapshots, copies, hasBucket }: Holdings, nowMs: number): Backups {
  const records = new Map(copies.map((copy) => [copy.location, copy]));
  const copiesOf = ({ copies: listed, sound }: ListedSnapshot) =>
    listed.map(({ location, state }): CopyView => {
      const record = records.get(location);
      // A snapshot is sound if any copy is, so each copy is judged by itself.
      const flaw = record && flawOf(record, nowMs);
      return {
        location,
        inBucket: isInBucket(location),
        place: isInBucket(location) ? "in the bucket" : `on the disk of ${record?.holder ?? "a node"}`,
        state:
          flaw || sound === false
            ? { tone: "bad", label: flaw ? FLAWS[flaw] : "Unsound" }
            : state === "unreachable"
              ? POINT_STATES.unreachable
              : { tone: sound ? "good" : "unknown", label: "Available" },
        provenAt: record?.proof?.result === "passed" ? record.proof.at : null,
      };
    });
  const storedCopy = (snapshot: ListedSnapshot) =>
    copiesOf(snapshot).find((copy) => isUsable(copy) && (copy.inBucket || !hasBucket));

  const stateOf = (members: ListedSnapshot[], all: CopyView[]): Badge => {
    if (all.some((copy) => isUsable(copy) && copy.inBucket)) return POINT_STATES.stored;
    if (all.some(isUsable)) return hasBucket ? POINT_STATES.localOnly : POINT_STATES.onDisk;
    if (all.every(({ state }) => state.tone === "bad")) return POINT_STATES.unsound;
    return members.some(({ sound }) => sound) ? POINT_STATES.unreachable : POINT_STATES.unchecked;
  };

  const shown = snapshots.filter((each) => each.cluster === cluster || each.cluster === null);
  const best = shown.findLast(storedCopy);
  const idOf = ({ restorePoint, name }: ListedSnapshot) => (restorePoint ? `point ${restorePoint}` : `file ${name}`);
  const groups = [...Map.groupBy(shown.toReversed(), idOf)];
  // The one to restore stays in view, however many useless ones came after it.
  const bestId = best && idOf(best);
  const points = groups
    .filter(([id], rank) => rank < POINTS_SHOWN || id === bestId)
    .map(([id, members]): PointView => {
      const all = members.flatMap(copiesOf);
      const inBucket = all.filter((copy) => copy.inBucket).length;
      const unreachable = all.filter(({ state }) => state === POINT_STATES.unreachable).length;
      const flawed = all.filter(({ state }) => state.tone === "bad").length;
      const [first] = members as [ListedSnapshot];
      return {
        id,
        createdAt: first.createdAt,
        series: first.series,
        state: stateOf(members, all),
        facts: facts(
          inBucket > 0 && `${inBucket} in the bucket`,
          all.length > inBucket && `${all.length - inBucket} on disk`,
          unreachable > 0 && `${unreachable} unreachable`,
          flawed > 0 && `${flawed} unsound`,
          members.some(({ pinned }) => pinned) && "pinned",
        ),
        proven: all.some(({ provenAt }) => provenAt),
        best: id === bestId,
        snapshots: members
          .slice(0, SNAPSHOTS_SHOWN)
          .sort((a, b) => a.name.localeCompare(b.name))
          .map((snapshot) => ({
            name: snapshot.name,
            facts: facts(
              formatSize(snapshot.size),
              snapshot.revision !== null && `revision ${snapshot.revision}`,
              snapshot.encrypted && "encrypted",
              snapshot.pinned && "pinned",
              snapshot.origin === "k3s" && "from k3s",
              snapshot.copies.length > SNAPSHOTS_SHOWN && count(snapshot.copies.length, "location"),
            ),
            copies: copiesOf(snapshot).slice(0, SNAPSHOTS_SHOWN),
          })),
        snapshotsLeftOut: Math.max(0, members.length - SNAPSHOTS_SHOWN),
      };
    });

  const copy = best && storedCopy(best);
  const latest = chooseLatest(shown);
  return {
    timeline: {
      points,
      pointsLeftOut: groups.length - points.length,
      ofOtherClusters: snapshots.length - shown.length,
    },
    hasBucket,
    best: copy ? { createdAt: best.createdAt, location: copy.location, proven: copy.provenAt !== null } : null,
    furtherAlong: latest.kind === "ambiguous" ? (latest.candidates.at(-2)?.name ?? null) : null,
  };
}
