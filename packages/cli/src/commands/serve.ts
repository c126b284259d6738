import { setFlagsFromString } from "node:v8";
import { checkSecrets, type Config, readSmallFile, readTlsFiles } from "@etcdward/config";
import { startTracing } from "@etcdward/runtime";
import { createLogger, host, requireClusterName, type ServiceContext } from "@etcdward/service";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { startPrivateBus } from "../standalone/private-bus.ts";
import { withPrivateBus } from "../route.ts";

export const kind = "service";

// Loaded on demand: code that a role never runs would stay in its memory for months.
const SERVICES = {
  agent: async () => (await import("@etcdward/node-agent")).createAgent,
  reconciler: async () => (await import("@etcdward/reconciler")).createReconciler,
  health: async () => (await import("@etcdward/health")).createHealth,
};

const ROLES = {
  agent: { defaultPort: 9379, names: ["agent"] },
  reconciler: { defaultPort: 9380, names: ["reconciler"] },
  health: { defaultPort: 9381, names: ["health"] },
  standalone: { defaultPort: 9379, names: ["agent", "reconciler", "health"] },
} as const;
type Role = keyof typeof ROLES;

/** Roles may share one configuration and still be given only their own files, so each checks only those. */
const SECTIONS_USED = {
  agent: ["etcd", "nats", "s3", "destinations", "snapshot"],
  reconciler: ["nats", "s3", "destinations"],
  health: ["nats", "notifications"],
  standalone: ["etcd", "nats", "s3", "destinations", "snapshot", "notifications"],
};

function checkCertificates(config: Config, sections: string[]) {
  for (const section of ["etcd", "nats", "s3"] as const)
    if (sections.includes(section)) readTlsFiles(section, config[section]);
  for (const settings of sections.includes("destinations") ? config.destinations : [])
    if (settings.type === "s3") readTlsFiles(settings.section, settings);
  if (config.nats.credsFile) readSmallFile(config.nats.credsFile, "nats.credsFile");
}

export async function run({ args, loaded, config, signal }: Invocation) {
  const role = args[0] as Role;
  requireClusterName(config, loaded.sources);
  checkSecrets(loaded, SECTIONS_USED[role]);
  checkCertificates(config, SECTIONS_USED[role]);
  const logger = createLogger(config);
  const log = logger.child({ service: role });
  for (const warning of loaded.warnings) log.warn({}, warning);
  await using _ = await startTracing(`etcdward-${role}`, config);
  const { defaultPort, names } = ROLES[role];
  const services = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await SERVICES[name]()] as const)),
  );
  // An agent's heavy work is native, so V8's top compiler would only cost it memory. A change of flags makes the
  // compile cache useless, so this comes after the imports.
  if (role === "agent") setFlagsFromString("--no-turbofan");

  try {
    if (role !== "standalone" || config.nats.servers.length > 0) {
      await host({ config, logger, defaultPort, services }, signal);
    } else {
      await using bus = await startPrivateBus(config, log, signal);
      // The lock on stateDir makes this the only reconciler, so after a crash it need not outwait its own lease.
      const createReconciler = await SERVICES.reconciler();
      services["reconciler"] = (context: ServiceContext) => createReconciler(context, "standalone");
      await host({ config: withPrivateBus(config, bus.access), logger, defaultPort, services }, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return EXIT.done;
}
