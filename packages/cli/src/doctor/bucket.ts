import type { Config } from "@etcdward/config";
import { type DoctorCheck, formatDuration, hasReason, toFailure } from "@etcdward/contracts";
import { type Folder, tryPermissions } from "@etcdward/store";
import { failed, passed, type Role, warned } from "./findings.ts";

const NOTABLE_SKEW_MS = 60_000;

/** Without a role, a refused delete is only a warning: it is what an agent's credentials should get. */
export async function examineBucket(
  folder: Folder,
  { node }: Config,
  role: Role | undefined,
  signal: AbortSignal,
): Promise<DoctorCheck[]> {
  const checks: DoctorCheck[] = [];
  for await (const { permission, neededBy, error } of tryPermissions(folder, node, signal)) {
    const denied = hasReason(error, "AccessDenied");
    if (!error) checks.push(passed(permission, `works on ${folder.locationOf("")}`));
    else if (denied && role && !neededBy.includes(role))
      checks.push(passed(permission, `denied only where the ${role} does not need it`));
    else if (!denied || role || neededBy.includes("agent")) checks.push(failed(permission, error));
    else
      checks.push(
        warned(permission, {
          ...toFailure(error),
          remedy: `That is right for an agent. The reconciler's credentials need ${permission}.`,
        }),
      );
  }
  const skewMs = Date.now() - folder.bucket.nowMs();
  if (Math.abs(skewMs) > NOTABLE_SKEW_MS) {
    const message = `this node's clock is ${formatDuration(Math.abs(skewMs))} ${skewMs > 0 ? "ahead of" : "behind"} the store's`;
    checks.push(
      warned("clock", {
        reason: "ClockSkew",
        message,
        remedy: "Set the clock. Snapshots dated in the future are unsound.",
      }),
    );
  }
  return checks;
}
