// What is wrong with one probe.
import type { ProbeFinding } from "@etcdward/contracts";
import { type EtcdContainer, portOf } from "./etcd-containers.ts";
import { reaches } from "./listeners.ts";
import { type Request, requestsOf } from "./requests.ts";
import { baseName } from "./shell.ts";
import type { Address, Probe, ProbeKind } from "./workloads.ts";

/** The message goes on from the probe's name. */
export type Fault = Pick<ProbeFinding, "reason" | "message" | "remedy">;

/** An 81 MB database takes 1 to 2 seconds, so one at the default quota of 2 GiB takes up to about this long. */
const SHORTEST_BUDGET_SECONDS = 60;
const USE_METRICS_LISTENER = "Give etcd a plain-HTTP URL in --listen-metrics-urls, and probe that port.";

function neighbourAt(etcd: EtcdContainer, address: Address) {
  const port = portOf(etcd, address);
  if (port === undefined || etcd.listeners.known.some((listener) => listener.port === port)) return undefined;
  return etcd.neighbours.find(({ ports }) => ports.some(({ containerPort }) => containerPort === port));
}

export function addressFault(etcd: EtcdContainer, { httpGet, tcpSocket, grpc }: Probe): Fault | undefined {
  const address = httpGet ?? tcpSocket ?? grpc;
  if (!address || neighbourAt(etcd, address)) return undefined;
  const port = portOf(etcd, address);
  if (port === undefined) {
    return {
      reason: "ListenerNotConfigured",
      message: `names the port ${JSON.stringify(address.port ?? "")}, which the container does not declare`,
      remedy: "Give the number of etcd's metrics port, or declare the name under `ports`.",
    };
  }
  const onPort = etcd.listeners.known.filter((listener) => listener.port === port);
  const reached = onPort.find((listener) => reaches(address.host, listener, etcd.hostNetwork));
  const listener = reached ?? onPort[0];
  if (!listener && etcd.listeners.hidden.length > 0) return undefined;
  if (httpGet && listener?.needsClientCertificate) {
    return {
      reason: "MutualTlsPort",
      message: `is aimed at port ${port}, which demands a client certificate, and kubelet has none`,
      remedy: USE_METRICS_LISTENER,
    };
  }
  if (!listener || (httpGet && !listener.servesHealth)) {
    return {
      reason: "ListenerNotConfigured",
      message: `is aimed at port ${port}, where etcd ${listener ? "serves no health checks" : "does not listen"}`,
      remedy: USE_METRICS_LISTENER,
    };
  }
  if (!reached) {
    const from = address.host ? `${address.host} from the node` : "the pod's address";
    return {
      reason: "ListenerUnreachable",
      message: `cannot reach ${listener.url}, since kubelet connects to ${from}`,
      remedy: etcd.hostNetwork
        ? "Set the probe's host to the address that etcd listens on."
        : "Without hostNetwork, listen on 0.0.0.0 or the pod's address, and leave the probe's host out.",
    };
  }
  if (tcpSocket || reached.tls === (httpGet?.scheme === "HTTPS")) return undefined;
  return {
    reason: "SchemeMismatch",
    message: `connects ${reached.tls ? "without" : "with"} TLS to ${reached.url}`,
    remedy: USE_METRICS_LISTENER,
  };
}

/** How long etcd can stay silent before kubelet kills it. kubelet runs one probe at a time, and reads 0 as unset. */
function budgetSeconds({ timeoutSeconds, periodSeconds, failureThreshold }: Probe): number {
  const timeout = timeoutSeconds || 1;
  return ((failureThreshold || 3) - 1) * Math.max(periodSeconds || 10, timeout) + timeout;
}

function* livenessFaults(etcd: EtcdContainer, probe: Probe, requests: Request[]): Generator<Fault> {
  const remedy = etcd.release.hasLivez
    ? "Probe /livez on etcd's metrics listener."
    : etcd.release.hasSerializableHealth
      ? "Probe /health?exclude=NOSPACE&serializable=true on etcd's metrics listener."
      : "Use a tcpSocket probe on etcd's metrics listener, or upgrade etcd and probe /livez.";
  const alarmed = requests.find((request) => request.failsOnNoSpace);
  if (alarmed) {
    const message = `fails under a NOSPACE alarm, which no restart clears: it uses ${alarmed.what}`;
    yield { reason: "LivenessFailsOnNoSpace", message, remedy };
  }
  const quorate = requests.find((request) => request.needsQuorum);
  if (quorate) {
    const message = `fails without quorum, so kubelet restarts the surviving members: it uses ${quorate.what}`;
    yield { reason: "LivenessNeedsQuorum", message, remedy };
  }
  const address = probe.httpGet ?? probe.tcpSocket;
  const onAgent = address && baseName(neighbourAt(etcd, address)?.image ?? "").startsWith("etcdward");
  if (onAgent || requests.some((request) => request.asksAgent)) {
    yield { reason: "LivenessOnAgent", message: "asks etcdward, whose outage would then restart etcd", remedy };
  }
  // These answer without reading the database, and so go on during a defragmentation.
  const unblocked = probe.tcpSocket ?? probe.grpc ?? ["/metrics", "/version"].includes(probe.httpGet?.path ?? "");
  const budget = budgetSeconds(probe);
  if (unblocked || budget >= SHORTEST_BUDGET_SECONDS) return;
  yield {
    reason: "LivenessBudgetTooShort",
    message: `kills etcd after ${budget}s without an answer, and etcd gives none while it defragments`,
    remedy: `Allow at least ${SHORTEST_BUDGET_SECONDS}s. timeoutSeconds 15, periodSeconds 10 and failureThreshold 8 allow 120s.`,
  };
}

export function* faultsOf(etcd: EtcdContainer, kind: ProbeKind): Generator<Fault> {
  const probe = etcd.container[kind];
  if (!probe) return;
  // A sidecar's routes mean what the sidecar makes of them.
  const onSidecar = probe.httpGet && neighbourAt(etcd, probe.httpGet);
  const requests = requestsOf(probe, etcd.release).filter((request) => !onSidecar || request.asksAgent);
  const listing = requests.find((request) => request.listsKeys);
  if (listing) {
    yield {
      reason: "ProbeListsKeys",
      message: `lists keys with ${listing.what}, which slows as the database grows until the probe times out`,
      remedy: "Use an HTTP probe on etcd's metrics listener, which costs the same at any size.",
    };
  }
  const misdirected = requests.some((request) => request.asksAgent) ? undefined : addressFault(etcd, probe);
  if (misdirected) yield misdirected;
  const tooNew = !etcd.release.hasLivez && requests.find((request) => request.needsLivez);
  if (tooNew) {
    yield {
      reason: "EndpointTooNew",
      message: `asks for ${tooNew.what}, which etcd ${etcd.release.version} answers with 404`,
      remedy: "Upgrade to etcd 3.4.29, 3.5.11 or later, or use the probes that --fix gives for this version.",
    };
  }
  if (kind === "livenessProbe") yield* livenessFaults(etcd, probe, requests);
}
