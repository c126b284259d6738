import { readChangeLog, References } from "@etcdward/backups";
import type { TimelineOutput } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { toTimelines } from "@etcdward/policy";

/** What can be restored, from the destinations alone. `folder` is a URL or a path, or empty for those of the settings. */
export async function listTimelines(
  context: NodeContext,
  folder: string,
  isClusterStated: boolean,
  signal: AbortSignal,
): Promise<TimelineOutput> {
  const { config } = context;
  using references = new References(context, isClusterStated, signal);
  const view = await references.viewOf(folder);
  const { runs, warnings } = await readChangeLog(config, view, isClusterStated ? config.cluster : undefined, signal);
  return { timelines: toTimelines(runs), ...(warnings.length > 0 && { warnings }) };
}
