import { isDeepStrictEqual } from "node:util";
import type { Look } from "@etcdward/bus";
import type { Copy, ReconcileOutput } from "@etcdward/contracts";

export const entryOf = ({ name, location }: Copy) => ({ snapshot: name, location });

/** What `list` shows of a copy. A change in anything else is bookkeeping, and not worth a report. */
const shown = ({ size, pinned, location, manifest, adoption }: Copy) => [size, pinned, location, manifest, adoption];

/** Brings one record in line with what storage showed, and notes it in the report. */
export async function recordCopy(look: Look, before: Copy | undefined, copy: Copy, report: ReconcileOutput) {
  if (before === copy || isDeepStrictEqual(before, copy)) return;
  if (!report.dryRun && !(await look.put(copy))) return;
  if (!before) report.added.push(entryOf(copy));
  else if (!isDeepStrictEqual(shown(before), shown(copy))) report.updated.push(entryOf(copy));
}

/** Says whether the record went. */
export async function dropCopy(look: Look, copy: Copy, report: ReconcileOutput): Promise<boolean> {
  const dropped = report.dryRun || (await look.drop(copy));
  if (dropped) report.dropped.push(entryOf(copy));
  return dropped && !report.dryRun;
}
