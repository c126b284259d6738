// `--before-deletion`: where the selection's last deletion began.
import { OperatorError } from "@etcdward/contracts";
import type { Backup } from "../look/backup.ts";
import type { Happened } from "../look/change-list.ts";
import { trace } from "../look/changes.ts";
import type { Selection } from "../look/selection.ts";

/** One `kubectl delete` or `helm uninstall` removes its objects one by one, and never pauses longer than this. */
const MAX_PAUSE_MS = 30_000;
/** A recording may hold millions, so it is read backwards in growing spans. */
const [FIRST_SPAN_REVISIONS, GROWTH] = [50_000, 8];

const isNamespace = ({ parts }: Happened) => parts?.resource === "namespaces";

/**
 * The first of the deletions that together make the last one. A namespace's stands alone. Others are joined while they
 * follow closely, or where no times are known, with no other change between. The join never reaches back past the
 * creation of something that it deleted.
 */
export function startOfLastDeletion(happened: readonly Happened[]): Happened | undefined {
  const deletions = happened.filter(({ change }) => change === "deleted");
  // Controllers delete Pods all day.
  const lasting = deletions.filter(({ isDisposable }) => !isDisposable);
  const counted = new Set(lasting.length > 0 ? lasting : deletions);
  let start = [...counted].at(-1);
  if (!start || isNamespace(start)) return start;
  const deleted = new Set([start.key]);
  for (const each of happened.slice(0, happened.indexOf(start)).reverse()) {
    const pauseMs = (start.timeMs ?? NaN) - (each.untilMs ?? each.timeMs ?? NaN);
    if (pauseMs > MAX_PAUSE_MS || (each.change === "added" && deleted.has(each.key))) break;
    if (counted.has(each)) {
      if (isNamespace(each)) break;
      deleted.add((start = each).key);
    } else if (Number.isNaN(pauseMs)) break;
  }
  return start;
}

export async function findLastDeletion(backup: Backup, selection: Selection): Promise<Happened> {
  const { first, last, isRecording } = backup;
  for (let span = isRecording ? FIRST_SPAN_REVISIONS : Infinity; ; span *= GROWTH) {
    const after = Math.max(first, last - span);
    // Far back, the other changes would be too many. They only ever cut a deletion short, which is then rare.
    const onlyDeletions = span > FIRST_SPAN_REVISIONS * GROWTH && isRecording;
    const start = startOfLastDeletion(await trace(backup, after, last, { selection, all: false, onlyDeletions }));
    const isSure = start && !start.beganEarlier && !start.isDisposable && start.revision - after > span / GROWTH;
    if (!isSure && after > first) continue;
    selection.requireKnownKinds(backup.kinds);
    if (start && !start.beganEarlier) return start;
    const history = `${isRecording ? "the recording" : "the snapshot's history"}, which goes from revision ${first} to ${last}`;
    throw new OperatorError(
      start ? `the deletion began before ${history}` : `nothing selected was deleted in ${history}`,
      {
        reason: start ? "Compacted" : "NoDeletion",
        remedy: `${isRecording ? "" : "Kubernetes keeps five to ten minutes of history; with continuous backup, use @end as the REF. "}Otherwise take a snapshot from before the deletion out of \`etcdward list\`, and leave out --before-deletion.`,
      },
    );
  }
}
