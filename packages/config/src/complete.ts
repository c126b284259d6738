// The defaults that depend on the machine or on other settings, and the rules that span several settings.
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { configError, NodeName } from "@etcdward/contracts";
import { completeDestination, completeS3, type DestinationSettings, requireSeparate } from "./destinations.ts";
import { completeEndpoint } from "./endpoints.ts";
import type { Written, WrittenDestination, WrittenReceiver } from "./settings.ts";

export type Config = ReturnType<typeof completeConfig>;

function defaultStateDir(env: NodeJS.ProcessEnv) {
  if (process.getuid?.() === 0) return "/var/lib/etcdward";
  return join(env["XDG_STATE_HOME"] || join(homedir(), ".local/state"), "etcdward");
}

function defaultNode() {
  const name = NodeName.safeParse(hostname()).data;
  if (!name) throw configError(`the host name "${hostname()}" cannot serve as a node name`, "Set node.");
  return name;
}

function completeRetention({ keep, hourly, daily, weekly, monthly, local, formerLineages }: Written["retention"]) {
  const unset = [keep, hourly, daily, weekly, monthly].every((rule) => rule === undefined);
  return {
    keep: keep ?? (unset ? 5 : 0),
    hourly: hourly ?? 0,
    daily: daily ?? (unset ? 7 : 0),
    weekly: weekly ?? 0,
    monthly: monthly ?? 0,
    local: local ?? (typeof keep === "number" ? keep : 5),
    formerLineages,
  };
}

export function completeConfig(
  written: Written & {
    destinations?: Record<string, WrittenDestination>;
    notifications?: Record<string, WrittenReceiver>;
  },
  sources: ReadonlyMap<string, string>,
  env: NodeJS.ProcessEnv,
) {
  const { etcd, snapshot } = written;
  const stateDir = written.stateDir ?? defaultStateDir(env);
  const s3 = completeS3(written.s3, env);
  const retention = completeRetention(written.retention);
  /** The one named s3 comes first. */
  const destinations: DestinationSettings[] = [
    ...(s3.bucket ? [{ ...s3, bucket: s3.bucket, type: "s3", name: "s3", section: "s3", retention } as const] : []),
    ...Object.entries(written.destinations ?? {}).map(([name, each]) =>
      completeDestination(name, each, retention, env),
    ),
  ];
  const config = {
    ...written,
    node: written.node ?? defaultNode(),
    stateDir,
    etcd: {
      ...etcd,
      endpoint: completeEndpoint(etcd.endpoint ?? "127.0.0.1:2379", Boolean(etcd.caFile ?? etcd.certFile)),
      httpUrl: etcd.httpUrl && completeEndpoint(etcd.httpUrl, false),
    },
    s3,
    destinations,
    notifications: Object.entries(written.notifications ?? {}).map(([name, each]) => ({ ...each, name })),
    snapshot: { ...snapshot, dir: snapshot.dir ?? join(stateDir, "snapshots") },
    retention,
  };

  const sourceOf = (key: string) => sources.get(key) ?? sources.get(`${key}File`);
  const refuse = (key: string, problem: string, remedy: string): never => {
    throw configError(`${sourceOf(key)}: ${key} ${problem}`, remedy);
  };
  const sections = ["s3", ...destinations.map(({ section }) => section)];
  const s3Needs = sections.flatMap((section) => S3_NEEDS.map((pair) => pair.map((key) => `${section}.${key}`)));
  for (const [key = "", partner = ""] of [...NEEDS, ...s3Needs]) {
    if (sourceOf(key) && !sourceOf(partner))
      refuse(key, `is set without ${partner}`, `Set ${partner} too, or remove ${key}.`);
  }
  if (config.snapshot.dir === stateDir) {
    refuse(
      "snapshot.dir",
      "is the same folder as stateDir",
      "Give snapshots a folder of their own, such as <stateDir>/snapshots.",
    );
  }
  if (config.health.staleAfter <= config.health.interval) {
    const key = sources.has("health.staleAfter") ? "health.staleAfter" : "health.interval";
    refuse(key, "would make every report stale", "Make health.staleAfter several times as long as health.interval.");
  }
  const policies = [
    ["", retention] as const,
    ...destinations.map((each) => [`${each.section}.`, each.retention] as const),
  ];
  for (const [prefix, { keep, hourly, daily, weekly, monthly }] of policies) {
    if (keep || hourly + daily + weekly + monthly > 0) continue;
    const section = `${prefix}retention`;
    const key = [...sources.keys()].find((name) => name.startsWith(`${section}.`) && name.endsWith("ly")) ?? section;
    refuse(key, "is 0, and no other rule keeps anything", `Set ${section}.keep to a number, or to all.`);
  }
  for (const { section } of destinations) {
    if (sourceOf(`${section}.accountKey`) && sourceOf(`${section}.sasToken`))
      refuse(`${section}.sasToken`, `is set beside ${section}.accountKey`, "Remove one of the two.");
  }
  requireSeparate(destinations, { "snapshot.dir": config.snapshot.dir, stateDir });
  return config;
}

const NEEDS: [key: string, partner: string][] = [
  ["etcd.certFile", "etcd.keyFile"],
  ["etcd.keyFile", "etcd.certFile"],
  ["etcd.username", "etcd.password"],
  ["etcd.password", "etcd.username"],
  ["nats.certFile", "nats.keyFile"],
  ["nats.keyFile", "nats.certFile"],
  ["nats.password", "nats.user"],
];
const S3_NEEDS = [
  ["accessKey", "secretKey"],
  ["secretKey", "accessKey"],
  ["sessionToken", "accessKey"],
];
