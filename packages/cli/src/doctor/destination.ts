import { realpath } from "node:fs/promises";
import type { Config } from "@etcdward/config";
import { configError, type DoctorCheck, formatDuration, hasReason, toFailure } from "@etcdward/contracts";
import type { Destination } from "@etcdward/store";
import { failed, passed, type Role, warned } from "./findings.ts";

const NOTABLE_SKEW_MS = 60_000;

/** Without a role, a refused delete is only a warning: it is what an agent's credentials should get. */
export async function examineDestination(
  destination: Destination,
  { node }: Config,
  role: Role | undefined,
  signal: AbortSignal,
): Promise<DoctorCheck[]> {
  const checks: DoctorCheck[] = [];
  const { name, store, prefix } = destination;
  const named = (check: string) => (name === "s3" ? check : `${name}: ${check}`);
  for await (const { permission, neededBy, error } of store.tryPermissions(prefix, node, signal)) {
    const check = named(permission);
    const denied = hasReason(error, "AccessDenied");
    if (!error) checks.push(passed(check, `works on ${destination.locationOf("")}`));
    else if (hasReason(error, "NoConditionalWrites")) checks.push(warned(check, toFailure(error)));
    else if (denied && role && !neededBy.includes(role))
      checks.push(passed(check, `denied only where the ${role} does not need it`));
    else if (!denied || role || neededBy.includes("agent")) checks.push(failed(check, error));
    else
      checks.push(
        warned(check, {
          ...toFailure(error),
          remedy: `That is right for an agent. The reconciler's credentials need ${permission}.`,
        }),
      );
  }
  const skewMs = Date.now() - store.nowMs();
  if (Math.abs(skewMs) > NOTABLE_SKEW_MS) {
    const message = `this node's clock is ${formatDuration(Math.abs(skewMs))} ${skewMs > 0 ? "ahead of" : "behind"} the store's`;
    checks.push(
      warned(named("clock"), {
        reason: "ClockSkew",
        message,
        remedy: "Set the clock. Snapshots dated in the future are unsound.",
      }),
    );
  }
  return checks.map((check) => ({ ...check, destination: name }));
}

/**
 * Links can make one folder of two paths, and each would then prune what the other keeps. Loading the settings compares
 * only their text, since it must not wait for a hung mount. For that reason this leaves out a directory that
 * has just failed.
 */
export async function examineLinks({ destinations, snapshot }: Config, checks: readonly DoctorCheck[]) {
  const realOf = (path: string) => realpath(path).catch(() => path);
  const seen = new Map([[await realOf(snapshot.dir), "snapshot.dir"]]);
  const findings: DoctorCheck[] = [];
  for (const settings of destinations) {
    const { name, section } = settings;
    const hasFailed = checks.some(({ destination, status }) => destination === name && status === "failed");
    if (settings.type !== "directory" || hasFailed) continue;
    const real = await realOf(settings.path);
    const other = seen.get(real);
    if (!other) seen.set(real, `${section}.path`);
    else {
      const error = configError(
        `${section}.path and ${other} are the same folder, ${real}, so each one's retention deletes from both`,
        `Remove ${section}, or give it a folder on other storage.`,
      );
      findings.push({ ...failed(`${name}: path`, error), destination: name });
    }
  }
  return findings;
}
