// The Kubernetes objects that run pods, reduced to the fields that bear on probes.
import { usageError } from "@etcdward/contracts";
import * as z from "zod";
import { isRecord, type Manifest, type Path, valueAt } from "./manifest.ts";

const Text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const listOf = <T extends z.ZodType>(item: T) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const Address = z.object({ host: z.string().nullish(), port: z.union([z.number(), z.string()]).nullish() });
export type Address = z.infer<typeof Address>;

const Probe = z.object({
  exec: z.object({ command: listOf(Text) }).nullish(),
  httpGet: Address.extend({ path: z.string().nullish(), scheme: z.string().nullish() }).nullish(),
  tcpSocket: Address.nullish(),
  grpc: Address.nullish(),
  timeoutSeconds: z.number().nullish(),
  periodSeconds: z.number().nullish(),
  failureThreshold: z.number().nullish(),
});
export type Probe = z.infer<typeof Probe>;

export const PROBE_KINDS = ["livenessProbe", "readinessProbe", "startupProbe"] as const;
export type ProbeKind = (typeof PROBE_KINDS)[number];

const Container = z.object({
  name: Text.default(""),
  image: Text.nullish(),
  command: listOf(Text),
  args: listOf(Text),
  env: listOf(z.object({ name: Text, value: Text.nullish(), valueFrom: z.unknown().optional() })),
  envFrom: listOf(z.unknown()),
  ports: listOf(z.object({ name: Text.nullish(), containerPort: z.number().nullish() })),
  livenessProbe: Probe.nullish(),
  readinessProbe: Probe.nullish(),
  startupProbe: Probe.nullish(),
});
export type Container = z.infer<typeof Container>;

const Pod = z.object({
  hostNetwork: z.boolean().nullish(),
  containers: listOf(Container),
  initContainers: listOf(Container),
});

export interface Workload extends z.infer<typeof Pod> {
  kind: string;
  /** Kind and name. */
  title: string;
  /** Of the pod's spec. */
  path: Path;
  /** Whether each pod starts only once the one before is ready. */
  startsInOrder: boolean;
}

const TEMPLATED = new Set(["StatefulSet", "Deployment", "DaemonSet", "ReplicaSet"]);

function readWorkload(manifest: Manifest, at: Path, impliedKind?: string): Workload[] {
  const field = (...path: Path) => valueAt(manifest.documents, [...at, ...path]);
  const kind = field("kind") ?? impliedKind;
  if (typeof kind !== "string" || (kind !== "Pod" && !TEMPLATED.has(kind))) return [];
  const name = field("metadata", "name");
  const title = typeof name === "string" ? `${kind}/${name}` : kind;
  const path = [...at, "spec", ...(kind === "Pod" ? [] : ["template", "spec"])];
  const { data, error } = Pod.safeParse(valueAt(manifest.documents, path) ?? {});
  if (data) {
    const several = Number(field("spec", "replicas")) > 1;
    const startsInOrder = kind === "StatefulSet" && several && field("spec", "podManagementPolicy") !== "Parallel";
    return [{ ...data, kind, title, path, startsInOrder }];
  }
  const where = (error.issues[0]?.path ?? []) as Path;
  throw usageError(
    `line ${manifest.lineOf([...path, ...where])}: ${title} has a bad ${where.join(".") || "spec"}: ${error.issues[0]?.message}`,
    "Correct that field; Kubernetes would refuse it too.",
  );
}

export function findWorkloads(manifest: Manifest): Workload[] {
  return manifest.documents.flatMap((document, index) => {
    if (!isRecord(document)) return [];
    const { kind, items } = document;
    if (typeof kind !== "string" || !kind.endsWith("List") || !Array.isArray(items)) {
      return readWorkload(manifest, [index]);
    }
    // The API leaves `kind` out of the items of a PodList.
    return items.flatMap((_, item) => readWorkload(manifest, [index, "items", item], kind.slice(0, -"List".length)));
  });
}
