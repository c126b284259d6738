// What the commands that read a snapshot share.
import type { Progress } from "@etcdward/contracts";
import type { Reading } from "@etcdward/recovery";
import { actor } from "./actor.ts";
import type { Invocation } from "./invocation.ts";
import { progressBars } from "./output/progress-bars.ts";
import { openLocalNode, tellServices } from "./route.ts";

/** Runs an operation on the snapshot that the first argument names. */
export async function withReading<T>(
  invocation: Invocation<{ dryRun?: boolean; timeline?: string; skipHashCheck?: boolean }>,
  operation: (reading: Reading, endProgress: () => void) => Promise<T>,
) {
  const { args, loaded, options, terminal, signal } = invocation;
  const ref = args[0] ?? "";
  await using context = await openLocalNode(invocation);
  using bars = progressBars(terminal, [ref]);
  let hasNews = false;
  try {
    return await operation(
      {
        context,
        ref,
        timeline: options.timeline,
        trailer: options.skipHashCheck ? "ignored" : undefined,
        isClusterStated: loaded.sources.has("cluster"),
        by: actor(),
        dryRun: options.dryRun ?? false,
        onProgress: (progress: Progress) => bars.update(ref, progress),
        onRecorded: () => (hasNews = true),
        signal,
      },
      () => bars[Symbol.dispose](),
    );
  } finally {
    if (hasNews) await tellServices(invocation, context);
  }
}
