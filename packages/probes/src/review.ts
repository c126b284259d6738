import { type ProbeFinding, type ProbesOutput, usageError } from "@etcdward/contracts";
import { faultsOf } from "./checks.ts";
import { type EtcdContainer, findEtcdContainers } from "./etcd-containers.ts";
import { type Manifest, parseManifest, withValue } from "./manifest.ts";
import { planRepair } from "./repair.ts";
import { requestsOf } from "./requests.ts";
import { rewrite } from "./rewrite.ts";
import { PROBE_KINDS } from "./workloads.ts";

const BOM = "\uFEFF";
const MOST_ETCD_CONTAINERS = 100;

const titleOf = ({ workload, container }: EtcdContainer) => `${workload.title}, container ${container.name}`;

function findingsOf(manifest: Manifest, etcd: EtcdContainer): ProbeFinding[] {
  return PROBE_KINDS.flatMap((probe) =>
    [...faultsOf(etcd, probe)].map(({ reason, message, remedy }) => ({
      reason,
      line: manifest.lineOf([...etcd.path, probe]),
      workload: etcd.workload.title,
      container: etcd.container.name,
      probe,
      message: `the ${probe} of ${etcd.workload.title} ${message}`,
      remedy,
    })),
  ).toSorted((a, b) => a.line - b.line);
}

function* blindSpotsOf(etcd: EtcdContainer): Generator<string> {
  const title = titleOf(etcd);
  if (PROBE_KINDS.every((kind) => !etcd.container[kind])) yield `${title}: there are no probes to check`;
  for (const kind of PROBE_KINDS) {
    const probe = etcd.container[kind];
    if (probe?.exec && requestsOf(probe, etcd.release).length === 0)
      yield `${title}: the ${kind} runs a command that cannot be read from the manifest, so what it asks of etcd is not checked`;
  }
  if (!etcd.release.version) yield `${title}: the image's tag names no etcd version, so /livez is taken to exist`;
  const hidden = [...new Set(etcd.listeners.hidden)].map((flag) => `--${flag}`).join(", ");
  if (hidden) yield `${title}: the manifest does not show ${hidden}, so ports are not fully checked`;
}

function* cautionsFor(etcd: EtcdContainer): Generator<string> {
  const { kind, startsInOrder } = etcd.workload;
  if (kind !== "StatefulSet" || !etcd.container.readinessProbe) return;
  const needs = startsInOrder ? "podManagementPolicy: Parallel, and " : "";
  yield `${titleOf(etcd)}: a member is ready only with quorum, so forming a cluster of several needs ${needs}publishNotReadyAddresses: true on the headless Service`;
}

function open(text: string) {
  const manifest = parseManifest(text.startsWith(BOM) ? text.slice(1) : text);
  const containers = findEtcdContainers(manifest);
  if (containers.length === 0) {
    throw usageError(
      "the manifest has no etcd container",
      "Give a Pod, StatefulSet, Deployment or DaemonSet with a container that runs etcd or is named etcd.",
    );
  }
  if (containers.length > MOST_ETCD_CONTAINERS) {
    throw usageError(
      `the manifest has ${containers.length} etcd containers, and the limit is ${MOST_ETCD_CONTAINERS}`,
      "Split it, and check each part.",
    );
  }
  return { manifest, containers, notes: containers.flatMap((etcd) => [...blindSpotsOf(etcd)]) };
}

/** Throws InvalidUsage for text that is not YAML or has no etcd container. */
export function checkManifest(text: string): ProbesOutput {
  const { manifest, containers, notes } = open(text);
  return { findings: containers.flatMap((etcd) => findingsOf(manifest, etcd)), notes };
}

/** The findings are those of `text`. A container without any is left as it is. */
export function fixManifest(text: string): Required<ProbesOutput> {
  const { manifest, containers, notes } = open(text);
  const found = containers.map((etcd) => findingsOf(manifest, etcd));
  const faulty = (index: number) => Boolean(found[index]?.length);
  let { documents } = manifest;
  for (const index of containers.keys().filter(faulty)) {
    // Read afresh, so that two etcds in one pod are not given the same port.
    const etcd = findEtcdContainers({ ...manifest, documents })[index];
    for (const { path, value } of etcd ? planRepair(etcd, documents) : []) {
      documents = withValue(documents, path, value) as unknown[];
    }
  }
  const corrected = rewrite(manifest, documents);
  const findings = findEtcdContainers(corrected).flatMap((etcd, index) => {
    if (faulty(index)) notes.push(...cautionsFor(etcd));
    const left = findingsOf(corrected, etcd);
    return (found[index] ?? []).map((finding) => ({
      ...finding,
      fixed: !left.some(({ probe, reason }) => probe === finding.probe && reason === finding.reason),
    }));
  });
  return { findings, notes, manifest: (text.startsWith(BOM) ? BOM : "") + corrected.text };
}
