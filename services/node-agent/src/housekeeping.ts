import { pruneOwnDisk, spreadOwnPins } from "@etcdward/backups";
import { OperatorError } from "@etcdward/contracts";
import { type NodeContext, sweepDestination, sweepDisk } from "@etcdward/node";
import { type Bell, repeat, together } from "@etcdward/runtime";

const SOON_MS = 2000;
const LOOK_FOR_PINS_MS = 10_000;

/** Keeps this node's disk within its retention, and sweeps up its own leftovers. `taken` rings after each snapshot. */
export function keepHouse(context: NodeContext, taken: Bell, stop: AbortSignal) {
  const { config, log } = context;
  const everyMs = Math.max(config.reconcile.interval, SOON_MS);
  const prune = async (signal: AbortSignal) => {
    const results = await pruneOwnDisk(context, { by: `agent@${config.node}`, dryRun: false }, signal);
    const failed = results.find(({ outcome }) => outcome === "failed");
    if (failed)
      throw new OperatorError(failed.message ?? "", {
        reason: failed.reason ?? "Internal",
        remedy: failed.remedy ?? "",
      });
    const waiting = results.some(({ reason }) => reason === "WithinGrace" || reason === "Uploading");
    return waiting ? Math.min(everyMs, Math.max(config.reconcile.grace / 2, SOON_MS)) : everyMs;
  };
  // A pin made while a destination was down must get there before anybody else prunes it.
  let spreadVersion: string | undefined;
  const spreadPins = async (signal: AbortSignal) => {
    const version = await context.disk.version();
    if (version !== spreadVersion && (await spreadOwnPins(context, signal))) spreadVersion = version;
  };
  const sweepEveryMs = Math.min(everyMs, config.upload.retryInterval);
  // Separate loops, so that a dead store holds up nothing on disk.
  return together(stop, [
    (signal) => repeat(signal, { what: "pruning the disk", log, everyMs, bell: taken }, () => prune(signal)),
    (signal) =>
      repeat(signal, { what: "tidying the disk", log, everyMs }, async () =>
        (await sweepDisk(context)) ? everyMs : SOON_MS,
      ),
    (signal) => repeat(signal, { what: "passing pins on", log, everyMs: LOOK_FOR_PINS_MS }, () => spreadPins(signal)),
    ...context.destinations.map(
      (destination) => (signal: AbortSignal) =>
        repeat(signal, { what: `aborting leftover uploads to ${destination.name}`, log, everyMs: sweepEveryMs }, () =>
          sweepDestination(context, destination, signal),
        ),
    ),
  ]);
}
