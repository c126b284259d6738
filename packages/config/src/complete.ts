// The defaults that depend on the machine or on other settings, and the rules that span several settings.
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { configError, NodeName } from "@etcdward/contracts";
import type { Written } from "./settings.ts";
import { hasScheme } from "./values.ts";

export type Config = ReturnType<typeof completeConfig>;

const withScheme = (address: string, scheme: string) => (hasScheme(address) ? address : `${scheme}://${address}`);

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

export function completeConfig(written: Written, sources: ReadonlyMap<string, string>, env: NodeJS.ProcessEnv) {
  const { etcd, s3, snapshot } = written;
  const stateDir = written.stateDir ?? defaultStateDir(env);
  const s3Endpoint = s3.endpoint ?? (env["AWS_ENDPOINT_URL_S3"] || env["AWS_ENDPOINT_URL"] || undefined);
  if (s3Endpoint && !URL.canParse(withScheme(s3Endpoint, "https")))
    throw configError("AWS_ENDPOINT_URL is not a URL", "Correct it, or set s3.endpoint.");
  const etcdScheme = etcd.caFile || etcd.certFile ? "https" : "http";
  const config = {
    ...written,
    node: written.node ?? defaultNode(),
    stateDir,
    etcd: {
      ...etcd,
      endpoint: withScheme(etcd.endpoint ?? "127.0.0.1:2379", etcdScheme),
      httpUrl: etcd.httpUrl && withScheme(etcd.httpUrl, "http"),
    },
    s3: {
      ...s3,
      endpoint: s3Endpoint && withScheme(s3Endpoint, "https"),
      proxy: s3.proxy && (s3.proxy === "none" ? s3.proxy : withScheme(s3.proxy, "http")),
    },
    snapshot: { ...snapshot, dir: snapshot.dir ?? join(stateDir, "snapshots") },
    retention: completeRetention(written.retention),
  };

  const sourceOf = (key: string) => sources.get(key) ?? sources.get(`${key}File`);
  const refuse = (key: string, problem: string, remedy: string): never => {
    throw configError(`${sourceOf(key)}: ${key} ${problem}`, remedy);
  };
  for (const [key, partner] of NEEDS) {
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
  const { keep, hourly, daily, weekly, monthly } = config.retention;
  if (!keep && hourly + daily + weekly + monthly === 0) {
    const key = [...sources.keys()].find((name) => /^retention\.\w+ly$/.test(name)) ?? "retention";
    refuse(key, "is 0, and no other rule keeps anything", "Set retention.keep to a number, or to all.");
  }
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
  ["s3.accessKey", "s3.secretKey"],
  ["s3.secretKey", "s3.accessKey"],
  ["s3.sessionToken", "s3.accessKey"],
];
