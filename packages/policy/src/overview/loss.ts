import type { Overview, Problem } from "@etcdward/contracts";
import { type Backups, POINT_STATES } from "./restore-points.ts";

/** Every snapshot is local until its upload ends, which is no news for this long. */
const UPLOAD_GRACE_MS = 60_000;

/** `inDoubt`: the inventory may not equal storage, so it proves neither a backup nor the lack of one. */
export function lossHeadline(backups: Backups | undefined, overdue: boolean, inDoubt: boolean): Overview["loss"] {
  const none = { since: null, location: null };
  if (!backups?.best) {
    if (!backups || inDoubt)
      return { ...none, tone: "unknown", label: "Unknown", detail: "The inventory is missing or out of date." };
    const { points } = backups.timeline;
    if (points.some(({ state }) => state === POINT_STATES.localOnly))
      return { ...none, tone: "bad", label: "No stored backup", detail: "Sound copies are on the nodes' disks only." };
    if (points.some(({ state }) => state.tone === "unknown"))
      return { ...none, tone: "unknown", label: "Unknown", detail: "No snapshot is both reachable and known sound." };
    return { ...none, tone: "bad", label: "Everything", detail: "There is no sound backup of this cluster." };
  }
  const { createdAt: since, location, proven } = backups.best;
  const found = { since, location };
  if (inDoubt)
    return { ...found, tone: "unknown", label: "Unconfirmed", detail: "Since the newest restore point last seen." };
  const detail = `Changes since the newest sound restore point, ${proven ? "which a drill has proven" : "not yet drilled"}.`;
  if (overdue) return { ...found, tone: "bad", label: "Overdue", detail };
  if (!backups.hasBucket) return { ...found, tone: "warning", label: "Local only", detail };
  return { ...found, tone: "good", label: "Stored", detail };
}

export function backupProblems(backups: Backups, overdue: boolean, inDoubt: boolean, nowMs: number): Problem[] {
  const { best, hasBucket, furtherAlong, timeline } = backups;
  const bestRank = timeline.points.findIndex((point) => point.best);
  const newer = best ? timeline.points.slice(0, bestRank) : timeline.points;
  // Flaws in older points cost nothing at a restore, and stay in the timeline.
  const relevant = best ? timeline.points.slice(0, bestRank + 1) : timeline.points;
  const copies = relevant.flatMap(({ snapshots }) => snapshots.flatMap((snapshot) => snapshot.copies));
  const flaws = new Set(copies.flatMap(({ state }) => (state.tone === "bad" ? state.label.toLowerCase() : [])));
  const isLate = (createdAt: string) => !best || nowMs - Date.parse(createdAt) > UPLOAD_GRACE_MS;

  const candidates: (Problem | false)[] = [
    !best &&
      !inDoubt && {
        tone: lossHeadline(backups, overdue, inDoubt).tone,
        label: "No backup to rely on",
        message: `no sound snapshot can be reached${hasBucket ? " in the bucket" : ""}`,
        remedy: "Run `etcdward save`. If that fails, `etcdward doctor` on a node says why.",
      },
    best !== null &&
      overdue && {
        tone: inDoubt ? "unknown" : "bad",
        label: "Backup overdue",
        message: "a slot of the schedule has passed without a sound, stored snapshot",
        remedy: "Run `etcdward save`, and look for `snapshot.failed` and `upload.failed` among the events.",
      },
    newer.some(({ state, createdAt }) => state === POINT_STATES.localOnly && isLate(createdAt)) && {
      tone: "warning",
      label: "Not uploaded",
      message: "a restore point has no sound copy in the bucket, and would be lost with its nodes",
      remedy: "If no upload is under way, run `etcdward doctor` on a node. Waiting files upload once the store works.",
    },
    best !== null &&
      !hasBucket && {
        tone: "warning",
        label: "No bucket",
        message: "snapshots stay on the nodes, and would be lost with them",
        remedy: "Set `s3.bucket`, or copy them elsewhere.",
      },
    flaws.size > 0 && {
      tone: "warning",
      label: "Unsound copies",
      message: `recent copies are not to be relied on: ${[...flaws].join("; ")}`,
      remedy:
        "`latest` skips them, so one can be restored only by name. Once the cause is mended, run `etcdward save`.",
    },
    copies.some(({ state }) => state === POINT_STATES.unreachable) && {
      tone: "unknown",
      label: "Unreachable copies",
      message: "recent copies are on nodes whose agents are silent",
      remedy: "Start those agents, or run `etcdward list --direct` on the node itself.",
    },
    furtherAlong !== null && {
      tone: "warning",
      label: "etcd was wiped or restored",
      message: `${furtherAlong} is older than the newest snapshot, and holds a higher revision`,
      remedy: "The newest may be a backup of an empty cluster. Compare them in `etcdward list`, and restore by name.",
    },
  ];
  return candidates.filter((problem) => problem !== false);
}
