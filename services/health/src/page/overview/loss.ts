// The two cards on backups: how much would be lost, and which one to restore.
import type { Badge, OpenProblem, Overview, StatusOutput } from "@etcdward/contracts";
import type { Choice } from "./choice.ts";
import { COPY_STATES, isFlawed, isInDestination, isUsable } from "./copies.ts";
import type { Inventory } from "./inventory.ts";
import type { Access } from "./restore-command.ts";
import { commandFor, POINT_STATES, stateOfPoint } from "./restore-points.ts";
import { facts } from "./wording.ts";

/** Every snapshot is local until its upload ends, which is no news for this long. */
const UPLOAD_GRACE_MS = 60_000;
const POINTS_LOOKED_AT = 12;

export interface Backups {
  inventory: Inventory;
  choice: Choice | undefined;
  overdue: boolean;
  /** The inventory may not equal storage, so it proves neither a backup nor the lack of one. */
  inDoubt: boolean;
}

type Loss = Overview["loss"];
const NOTHING = { since: null, location: null, destination: null };

/** The choice, if it is one to count the loss from. */
const countedFrom = ({ inventory, choice }: Backups) =>
  choice && (choice.why === "Survivor" || inventory.isStored(choice.snapshot)) ? choice : undefined;

/** What is amiss with the points from the newest down to the one counted from. Flaws in older ones cost nothing. */
function recentGaps(backups: Backups, nowMs: number) {
  const { inventory } = backups;
  const counted = countedFrom(backups);
  const countedRank = counted ? inventory.pointOf(counted.snapshot).rank : Infinity;
  const recent = inventory.points.slice(0, Math.min(countedRank + 1, POINTS_LOOKED_AT));
  const isLate = (createdAt: string) => !counted || nowMs - Date.parse(createdAt) > UPLOAD_GRACE_MS;
  const late = recent.filter(({ snapshots }) => isLate(snapshots[0].createdAt));
  const inState = (state: Badge, among = recent) => among.find((point) => stateOfPoint(inventory, point) === state);
  const copies = recent.flatMap(({ snapshots }) => snapshots.flatMap(inventory.copiesOf));
  const flaws = new Set(copies.filter(isFlawed).map(({ state }) => state.label.toLowerCase()));
  const partly = inState(POINT_STATES.partlyStored, late);
  const lacking = partly ? inventory.awaitedBy(partly) : [];
  const localOnly = inState(POINT_STATES.localOnly, late);
  const archived = inState(POINT_STATES.archived);
  return {
    localOnly,
    archived,
    unknown: recent.some((point) => stateOfPoint(inventory, point).tone === "unknown"),
    facts: facts(
      localOnly && "A recent restore point is in no destination yet, and would be lost with its nodes.",
      partly &&
        `A recent restore point is missing from ${lacking.join(", ")}. \`etcdward copy --to ${lacking[0]}\` fills the gap.`,
      archived && "A recent restore point is only in an archive tier, and cannot be read at once.",
      flaws.size > 0 && counted?.why !== "Survivor" && `Recent copies that do not count: ${[...flaws].join("; ")}.`,
      copies.some((copy) => copy.state === COPY_STATES.unreachable && !isInDestination(copy)) &&
        "Some recent copies are on nodes whose agents are silent.",
    ),
  };
}

type Gaps = ReturnType<typeof recentGaps>;

function withoutBackup({ inDoubt }: Backups, gaps: Gaps): Pick<Loss, "tone" | "label" | "detail"> {
  if (inDoubt) return { tone: "unknown", label: "Unknown", detail: "The inventory is missing or out of date." };
  if (gaps.archived) return { tone: "bad", label: "Archived only", detail: "The store must first bring a copy back." };
  if (gaps.localOnly)
    return { tone: "bad", label: "No stored backup", detail: "Sound copies are on the nodes' disks only." };
  if (gaps.unknown)
    return { tone: "unknown", label: "Unknown", detail: "No snapshot is both reachable and known sound." };
  return { tone: "bad", label: "Everything", detail: "There is no sound backup of this cluster. Run `etcdward save`." };
}

function withBackup({ inventory, overdue, inDoubt }: Backups, { why, snapshot }: Choice, gaps: Gaps) {
  const drilled = snapshot.provenAt ? "which a drill has proven" : "not yet drilled";
  const detail = {
    Newest: `Changes since the newest sound restore point, ${drilled}.`,
    Survivor: "Since the survivor's snapshot. etcd takes no writes without quorum.",
    BeforeTheLoss: "Changes since the last restore point before etcd lost its data.",
  }[why];
  const as = (tone: Loss["tone"], label: string) => ({ tone, label, detail });
  if (inDoubt) return { ...as("unknown", "Unconfirmed"), detail: "Since the newest restore point last seen." };
  if (why === "BeforeTheLoss") return as("bad", "Before the loss");
  if (why === "Survivor") return as("warning", "Saved without quorum");
  if (overdue) return as("bad", "Overdue");
  if (inventory.destinations.length === 0) return as("warning", "Local only");
  return gaps.localOnly ? as("warning", "Newest not uploaded") : as("good", "Stored");
}

/** `problems` are those that are known to last right now. */
export function lossHeadline(backups: Backups | undefined, problems: readonly OpenProblem[], nowMs: number): Loss {
  const failing = problems.filter(({ reason }) => reason === "DestinationFailing");
  const causes = failing.map(({ message }) => message);
  if (!backups)
    return { ...NOTHING, tone: "unknown", label: "Unknown", detail: "The inventory is missing.", causes, facts: [] };

  const { destinations, furtherAlong } = backups.inventory;
  const counted = countedFrom(backups);
  const gaps = recentGaps(backups, nowMs);
  const headline = counted ? withBackup(backups, counted, gaps) : withoutBackup(backups, gaps);
  const outranks = failing.length > 0 && headline.tone !== "bad" && counted?.why !== "Survivor";
  return {
    ...headline,
    ...(outranks && { tone: backups.overdue ? "bad" : "warning", label: "Destination failing" }),
    ...(counted
      ? { since: counted.snapshot.createdAt, location: counted.copy.location, destination: counted.copy.destination }
      : NOTHING),
    causes,
    facts: facts(
      failing.length > 0 &&
        failing.length >= destinations.length &&
        "While a snapshot waits, `etcdward save` is throttled: it takes no other of that series without `--force`.",
      ...gaps.facts,
      counted && destinations.length === 0 && "Snapshots would be lost with their nodes. Set `s3.bucket`.",
      furtherAlong &&
        counted?.why === "Newest" &&
        "etcd was wiped or restored: an older restore point, marked below, holds a higher revision.",
    ),
  };
}

/** The next best, for when the chosen copy is in a destination that fails. It may still serve reads, so both are offered. */
function fallbackFor(inventory: Inventory, { why, snapshot, copy }: Choice, problems: readonly OpenProblem[]) {
  const failing = inventory.destinations.filter((name) => problems.some(({ id }) => id === `destination/${name}`));
  if (!failing.includes(copy.destination)) return undefined;
  if (why === "Survivor") return inventory.sourceAmong([snapshot], failing);
  const start = why === "Newest" ? 0 : inventory.pointOf(snapshot).rank;
  return inventory.points
    .slice(start, start + POINTS_LOOKED_AT)
    .map(({ snapshots }) => snapshots.filter(({ sound, lineage }) => sound && lineage === snapshot.lineage))
    .map((snapshots) => inventory.sourceAmong(snapshots, failing))
    .find((source) => source && isUsable(source.copy));
}

export function restoreAdvice(
  { inventory, choice, inDoubt }: Backups,
  status: StatusOutput | undefined,
  access: Access,
): Overview["restore"] {
  if (!choice) return null;
  const { why, snapshot } = choice;
  const survivor = status?.members.find(({ reason }) => reason === "NoQuorum");
  const newer = inventory.points
    .slice(0, Math.min(inventory.pointOf(snapshot).rank, POINTS_LOOKED_AT))
    .some(({ snapshots }) => snapshots.some(({ sound }) => sound));
  const fallback = fallbackFor(inventory, choice, status?.problems ?? []);
  const reason = {
    Newest: `The newest sound one${newer ? " in a destination" : ""}, ${snapshot.provenAt ? "and a drill has proven it" : "not yet drilled"}.`,
    Survivor: "It was saved on a survivor after quorum was lost, and holds the newest data there is.",
    BeforeTheLoss: "The last one before etcd lost its data. Newer ones lack what was lost.",
  }[why];
  return {
    ...commandFor(inventory, choice, access),
    createdAt: snapshot.createdAt,
    fallback: fallback ? { ...commandFor(inventory, fallback, access), createdAt: fallback.snapshot.createdAt } : null,
    advice: facts(
      reason,
      why === "Newest" &&
        Date.parse(status?.backup?.recordedUntil ?? "") > Date.parse(snapshot.createdAt) &&
        "Later changes are recorded: to lose less, restore a moment, below.",
      why === "Newest" && newer && "A newer one is listed below: take that, if you can reach a copy of it.",
      inDoubt && "Unconfirmed: it may have been deleted since. `etcdward list --direct` shows what is there now.",
      why === "Newest" &&
        status?.quorum === false &&
        survivor &&
        `First run \`etcdward save --direct\` on ${survivor.node}, which may hold newer data, and restore that instead.`,
      why !== "BeforeTheLoss" &&
        (status?.quorum
          ? "While etcd has quorum, replace a broken member instead. To undo a change, choose a point from before it."
          : "Restore only if the members cannot be brought back."),
    ),
  };
}
