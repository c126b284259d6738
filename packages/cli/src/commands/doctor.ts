import { adviseOn } from "@etcdward/config";
import type { DoctorOutput } from "@etcdward/contracts";
import { examineBus } from "../doctor/bus.ts";
import { examineDestination, examineLinks } from "../doctor/destination.ts";
import { examineDistribution } from "../doctor/distribution.ts";
import { passed, type Role, warned } from "../doctor/findings.ts";
import { examineNode } from "../doctor/node.ts";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { busRoute, openLocalNode } from "../route.ts";
import { table } from "../output/terminal.ts";

export async function run(invocation: Invocation<{ role?: Role }>) {
  const { config, loaded, options, terminal, signal } = invocation;
  await using context = await openLocalNode(invocation);
  const route = await busRoute(invocation);
  const dependencies = await Promise.all([
    options.role === "reconciler" ? [] : examineNode(context, signal),
    examineDistribution(config, signal),
    examineBus(route, config, signal),
    ...context.destinations.map((destination) => examineDestination(destination, config, options.role, signal)),
  ]);
  const advice = adviseOn(loaded, Date.now()).map((each) => warned("settings", each));
  const checks = [
    ...dependencies.flat(),
    ...(await examineLinks(config, dependencies.flat())),
    ...(advice.length > 0 ? advice : [passed("settings", "nothing looks unintended")]),
  ];
  const output: DoctorOutput = { ok: checks.every(({ status }) => status !== "failed"), checks };
  const rows = checks.flatMap(({ status, check, message, remedy }) => [
    [status, check, message],
    ...(remedy ? [["", "", remedy]] : []),
  ]);
  await terminal.result(output, () => table(["STATUS", "CHECK", "FINDING"], rows));
  return output.ok ? EXIT.done : EXIT.partial;
}
