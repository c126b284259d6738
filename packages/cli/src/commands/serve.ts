import { checkSecrets, type Config, readSmallFile, readTlsFiles } from "@etcdward/config";
import { createHealth } from "@etcdward/health";
import { createAgent } from "@etcdward/node-agent";
import { createReconciler } from "@etcdward/reconciler";
import { startTracing } from "@etcdward/runtime";
import { createLogger, host, requireClusterName, type ServiceContext } from "@etcdward/service";
import { EXIT } from "../exit-codes.ts";
import type { Invocation } from "../invocation.ts";
import { startPrivateBus } from "../private-bus.ts";
import { withPrivateBus } from "../route.ts";

export const kind = "service";

const ROLES = {
  agent: { defaultPort: 9379, services: { agent: createAgent } },
  reconciler: { defaultPort: 9380, services: { reconciler: createReconciler } },
  health: { defaultPort: 9381, services: { health: createHealth } },
  standalone: {
    defaultPort: 9379,
    services: { agent: createAgent, reconciler: createReconciler, health: createHealth },
  },
};
type Role = keyof typeof ROLES;

/** Roles may share one configuration and still be given only their own files, so each checks only those. */
const SECTIONS_USED = {
  agent: ["etcd", "nats", "s3", "snapshot"],
  reconciler: ["nats", "s3"],
  health: ["nats"],
  standalone: ["etcd", "nats", "s3", "snapshot"],
};

function checkCertificates(config: Config, sections: string[]) {
  for (const section of ["etcd", "nats", "s3"] as const)
    if (sections.includes(section)) readTlsFiles(section, config[section]);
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

  try {
    if (role !== "standalone" || config.nats.servers.length > 0) {
      await host({ config, logger, ...ROLES[role] }, signal);
    } else {
      await using bus = await startPrivateBus(config, log, signal);
      // The lock on stateDir makes this the only reconciler, so after a crash it need not outwait its own lease.
      const services = {
        ...ROLES.standalone.services,
        reconciler: (context: ServiceContext) => createReconciler(context, "standalone"),
      };
      await host({ config: withPrivateBus(config, bus.access), logger, ...ROLES.standalone, services }, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return EXIT.done;
}
