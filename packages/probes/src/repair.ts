// Decides which values of an etcd container change. rewrite.ts puts them into the text.
import { addressFault } from "./checks.ts";
import { type EtcdContainer, portOf } from "./etcd-containers.ts";
import { isLoopback, METRICS_FLAG, reaches } from "./listeners.ts";
import { type Path, valueAt } from "./manifest.ts";
import { variableFor } from "./settings.ts";
import type { Word } from "./shell.ts";
import type { Release } from "./versions.ts";
import { PROBE_KINDS, type ProbeKind } from "./workloads.ts";

/** An undefined value removes the key. */
export interface Change {
  path: Path;
  value: unknown;
}

interface Target {
  host: string | undefined;
  port: number;
  /** What makes etcd listen there. */
  changes: Change[];
}

const USUAL_METRICS_PORT = 2381;
const KUBEADM_TIMINGS = {
  livenessProbe: { initialDelaySeconds: 10, timeoutSeconds: 15, periodSeconds: 10, failureThreshold: 8 },
  readinessProbe: { initialDelaySeconds: 0, timeoutSeconds: 15, periodSeconds: 1, failureThreshold: 3 },
  startupProbe: { initialDelaySeconds: 10, timeoutSeconds: 15, periodSeconds: 10, failureThreshold: 24 },
};

/** Undefined when every route of this release could get a sound member killed, which leaves a TCP check. */
function routeFor(kind: ProbeKind, release: Release): string | undefined {
  if (release.hasLivez) return kind === "livenessProbe" ? "/livez" : "/readyz";
  if (kind === "livenessProbe") {
    return release.hasSerializableHealth ? "/health?exclude=NOSPACE&serializable=true" : undefined;
  }
  return release.hasHealthExclude || kind === "readinessProbe" ? "/health?exclude=NOSPACE" : undefined;
}

/** Any number that another container mentions may be a port of its own. */
function freePort({ listeners, neighbours }: EtcdContainer): number {
  const mentioned = JSON.stringify(neighbours).match(/\d+/g) ?? [];
  const taken = new Set([...listeners.known.map(({ port }) => port), ...mentioned.map(Number)]);
  let port = USUAL_METRICS_PORT;
  while (taken.has(port)) port++;
  return port;
}

/** Changes words where they stand, from the last to the first, since several can share one script. */
function editWords(documents: unknown, words: Word[], edit: (raw: string) => string): Change[] {
  const path = words[0]?.path;
  if (!path) return [];
  const before = valueAt(documents, path);
  const value = words.reduceRight(
    (text, { start, end }) => text.slice(0, start) + edit(text.slice(start, end)) + text.slice(end),
    typeof before === "string" ? before : "",
  );
  return [{ path, value }];
}

function addListener(etcd: EtcdContainer, documents: unknown, url: string): Change[] {
  const setting = etcd.settings.get(METRICS_FLAG);
  // etcd refuses a flag whose variable is set too, so the URL joins whichever is there.
  if (setting) return editWords(documents, setting.words, (raw) => `${raw}${setting.value ? "," : ""}${url}`);
  const { room } = etcd.settings;
  const flag = `--${METRICS_FLAG}=${url}`;
  if (room.kind === "list") return [{ path: room.path, value: flag }];
  if (room.kind === "script") return editWords(documents, [room.after], (raw) => `${raw} ${flag}`);
  const value = { name: variableFor(METRICS_FLAG), value: url };
  return [{ path: [...etcd.path, "env", etcd.container.env.length], value }];
}

/** With etcd's listeners out of sight, a plain-HTTP probe that is already there shows where one is. */
function probedTarget(etcd: EtcdContainer): Target | undefined {
  for (const probe of PROBE_KINDS.map((kind) => etcd.container[kind])) {
    const http = probe?.httpGet;
    if (!http || http.scheme === "HTTPS" || addressFault(etcd, probe)) continue;
    const port = portOf(etcd, http);
    const foreign = etcd.neighbours.some(({ ports }) => ports.some(({ containerPort }) => containerPort === port));
    if (!port || foreign || !/^\/?(?:health|livez|readyz)\b/.test(http.path ?? "")) continue;
    return { host: http.host ?? undefined, port, changes: [] };
  }
  return undefined;
}

function chooseTarget(etcd: EtcdContainer, documents: unknown): Target | undefined {
  const { hostNetwork, listeners, settings } = etcd;
  const plain = listeners.known.filter(({ flag, tls }) => flag === METRICS_FLAG && !tls);
  const probedHost = etcd.container.livenessProbe?.httpGet?.host ?? undefined;
  const loopbackHosts = [probedHost ?? "", ...plain.map(({ host }) => host)].filter(isLoopback);
  for (const host of [...loopbackHosts, undefined]) {
    const reached = plain.find((listener) => reaches(host, listener, hostNetwork));
    if (reached) return { host, port: reached.port, changes: [] };
  }
  if (listeners.hidden.includes(METRICS_FLAG)) return probedTarget(etcd);

  const words = settings.get(METRICS_FLAG)?.words ?? [];
  // 0.0.0.0 cannot be bound beside another address on the same port.
  const narrow = plain.find(
    ({ url, port }) =>
      words.every(({ text }) => text.includes(url)) &&
      listeners.known.filter((other) => other.port === port).length === 1,
  );
  if (narrow) {
    const changes = editWords(documents, words, (raw) => raw.replace(narrow.url, `http://0.0.0.0:${narrow.port}`));
    return { host: undefined, port: narrow.port, changes };
  }
  const host = hostNetwork ? "127.0.0.1" : undefined;
  const port = freePort(etcd);
  return { host, port, changes: addListener(etcd, documents, `http://${host ?? "0.0.0.0"}:${port}`) };
}

function handlerChanges(etcd: EtcdContainer, kind: ProbeKind, { host, port }: Target): Change[] {
  const route = routeFor(kind, etcd.release);
  const handler = route ? "httpGet" : "tcpSocket";
  const probe = etcd.container[kind];
  const before = probe?.[handler];
  const fields = {
    host,
    ...(route && { path: route }),
    port: before && portOf(etcd, before) === port ? before.port : port,
    ...(route && probe?.httpGet?.scheme && { scheme: "HTTP" }),
  };
  const others = ["exec", "httpGet", "tcpSocket", "grpc"].filter((other) => other !== handler);
  return [
    ...others.map((other) => ({ path: [...etcd.path, kind, other], value: undefined })),
    ...Object.entries(fields).map(([key, value]) => ({ path: [...etcd.path, kind, handler, key], value })),
  ];
}

function timingChanges(etcd: EtcdContainer, documents: unknown, kind: ProbeKind): Change[] {
  return Object.entries(KUBEADM_TIMINGS[kind])
    .map(([key, value]) => ({ path: [...etcd.path, kind, key], value }))
    .filter(({ path, value }) => value !== (valueAt(documents, path) ?? 0));
}

/** Gives the container all three probes. Where no listener is known and none can be added, only timings change. */
export function planRepair(etcd: EtcdContainer, documents: unknown): Change[] {
  const target = chooseTarget(etcd, documents);
  if (!target) return etcd.container.livenessProbe ? timingChanges(etcd, documents, "livenessProbe") : [];
  return [
    ...target.changes,
    ...PROBE_KINDS.flatMap((kind) => [...handlerChanges(etcd, kind, target), ...timingChanges(etcd, documents, kind)]),
  ];
}
