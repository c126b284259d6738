// `recover`: from a REF and a selection to objects in the cluster, files in a folder, or keys in etcd.
import { resolve } from "node:path";
import {
  type Failure,
  iso,
  OperatorError,
  type RecoverOutput,
  type RecoverResult,
  shellWord,
  usageError,
} from "@etcdward/contracts";
import type { Reading } from "@etcdward/recovery";
import { DEFINITIONS, type KeyParts, keyOf, REGISTRY } from "../encoding/kinds.ts";
import { Backup, nameOfKey, type State } from "../look/backup.ts";
import { keysOf, requireNamed } from "../look/get.ts";
import { type Asked, Selection } from "../look/selection.ts";
import { inWords } from "../look/unread.ts";
import { carryOut, type Running } from "./carry-out.ts";
import { Cluster } from "./cluster.ts";
import { findLastDeletion } from "./last-deletion.ts";
import { planRecovery, type Step } from "./plan.ts";
import { requireEmptyFolder, writeManifests } from "./to-folder.ts";

/** The plan is held in memory. */
const MAX_OBJECTS = 100_000;
const SYSTEM_NAMESPACE = "kube-system";

export interface Recovery extends Asked, Pick<Running, "timeoutMs" | "onResult"> {
  beforeDeletion: boolean;
  into: string | undefined;
  toDir: string | undefined;
  kubeconfig: string | undefined;
  context: string | undefined;
  showSecrets: boolean;
  /** Gets what a person should know before the first write, and while it waits. */
  tell(this: void, text: string): void;
}

function checkUsage({ words, namespace, allNamespaces, prefix, into, toDir }: Recovery) {
  if (prefix === undefined && words.length === 0 && namespace === undefined && !allNamespaces)
    throw usageError("nothing is selected", "Give -n NAMESPACE, KIND/NAME or -A; for plain etcd, --prefix.");
  if (prefix?.startsWith(REGISTRY.slice(0, -1)) && /^\/?$/.test(prefix.charAt(REGISTRY.length - 1)))
    throw usageError(
      `keys below ${REGISTRY} are Kubernetes objects, which only the API server may write`,
      "Select them with -n NAMESPACE or KIND/NAME.",
    );
  if (prefix !== undefined && (into ?? toDir) !== undefined)
    throw usageError(
      "--into and --to-dir are for Kubernetes objects",
      "Leave them out. `etcdward get REF --prefix P --json` prints keys.",
    );
  if (toDir === "") throw usageError("--to-dir is empty", "Give it a folder.");
  if (into === undefined) return;
  if (namespace === undefined || allNamespaces)
    throw usageError("--into needs one namespace to take objects from", "Give it with -n.");
  if (!/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(into))
    throw usageError(
      `--into ${JSON.stringify(into.slice(0, 100))} is not a namespace's name`,
      "Use up to 63 small letters, digits and dashes.",
    );
}

async function chooseState(backup: Backup, selection: Selection, { beforeDeletion, tell }: Recovery): Promise<State> {
  let revision = backup.last;
  if (beforeDeletion) {
    const { key, parts, timeMs, revision: began } = await findLastDeletion(backup, selection);
    const when = timeMs ? `, ${backup.isRecording ? "at" : "at about"} ${iso(timeMs)}` : "";
    tell(
      `The last deletion began with ${inWords(parts ? backup.nameOf(key, parts) : nameOfKey(key))}, at revision ${began}${when}.`,
    );
    revision = began - 1;
  }
  const isNeeded = (parts: KeyParts) =>
    ["namespaces", "persistentvolumes"].includes(parts.resource) ||
    selection.includesWithNamespace(parts, backup.kinds.of(parts.resource));
  return backup.select(revision, selection, isNeeded);
}

function nothingThere(backup: Backup, state: State, { beforeDeletion }: Recovery) {
  return new OperatorError(`${backup.refAt(state.revision).ref} holds nothing that is selected`, {
    reason: "NotFound",
    remedy: beforeDeletion
      ? "`etcdward changes REF --deleted` shows what was deleted, each with its REF."
      : "If it had been deleted by then, add --before-deletion. `etcdward get REF` lists what is there.",
  });
}

function plan(backup: Backup, state: State, selection: Selection, recovery: Recovery): Step[] {
  selection.requireKnownKinds(backup.kinds);
  // Nodes and their like come back only when they are named.
  const isSelected = (parts: KeyParts) =>
    selection.includesWithNamespace(parts, backup.kinds.of(parts.resource)) &&
    (selection.targets.length > 0 || parts.namespace !== undefined || parts.resource === "namespaces");
  const keys = keysOf(state, isSelected).filter(
    (key) => !selection.hasLabels || selection.matchesLabels(state.decode(key)?.object),
  );
  if (keys.length === 0) throw nothingThere(backup, state, recovery);
  requireNamed(backup, selection, state, keys);
  if (keys.length > MAX_OBJECTS)
    throw usageError(
      `${keys.length} objects are selected, and the limit is ${MAX_OBJECTS}`,
      "Recover one namespace or kind at a time.",
    );
  const { into } = recovery;
  const move =
    into !== undefined && into !== selection.namespace ? { from: selection.namespace ?? "", into } : undefined;
  return planRecovery(
    { decode: (key) => state.decode(key), nameOf: (key, parts) => backup.nameOf(key, parts) },
    keys,
    move,
  );
}

function warningsOf(steps: readonly Step[], toDir: string | undefined): Failure[] {
  const creations = steps.filter((step) => step.action === "create");
  const has = (resource: string) => creations.some((each) => each.resource === resource);
  const halfGone = creations.find(
    ({ resource, stored }) => resource === "namespaces" && stored.metadata.deletionTimestamp,
  );
  const warnings = [
    halfGone && {
      reason: "DeletionUnderWay",
      message: `namespace ${halfGone.stored.metadata.name} was already being deleted in this backup, so some of its objects may be missing`,
      remedy: "Add --before-deletion.",
    },
    has("persistentvolumeclaims") && {
      reason: "NoVolumeData",
      message: "a snapshot holds no volume data: a claim gets its data back only if its disk still exists",
      remedy: `Check that each claim turns Bound, and has its data.${toDir ? " A Released volume binds only once its spec.claimRef.uid is removed." : ""}`,
    },
    toDir &&
      has("secrets") && {
        reason: "SecretsWritten",
        message: "the files hold the Secrets' values",
        remedy: "Delete the folder once it is applied.",
      },
    toDir &&
      has(DEFINITIONS) && {
        reason: "ApplyTwice",
        message: "kubectl refuses a custom resource whose CRD is not there when it starts",
        remedy: `In that case, run \`kubectl apply -f ${shellWord(toDir)}\` a second time.`,
      },
  ];
  return warnings.filter((each) => typeof each === "object");
}

/** kube-system's uid tells clusters apart. Unknown where the caller may not read it. */
async function isAnotherCluster(cluster: Cluster, state: State) {
  const live = await cluster
    .get({ apiVersion: "v1", kind: "Namespace", metadata: { name: SYSTEM_NAMESPACE } })
    .catch(() => undefined);
  const stored = state.decode(keyOf("namespaces", SYSTEM_NAMESPACE))?.object;
  return live !== undefined && stored !== undefined && live.metadata.uid !== stored.metadata.uid;
}

async function connect({ context: { config }, signal }: Reading, recovery: Recovery) {
  const { ApiServer, callersKubeconfig } = await import("@etcdward/kubernetes");
  const server = new ApiServer(callersKubeconfig({ ...recovery, setting: config.kubernetes.kubeconfig }));
  const cluster = new Cluster(server, recovery.showSecrets, signal);
  await cluster.check();
  return { server, cluster };
}

export async function recover(reading: Reading, recovery: Recovery): Promise<RecoverOutput> {
  const { context, dryRun, signal } = reading;
  const { prefix, tell } = recovery;
  checkUsage(recovery);
  const selection = new Selection(recovery, "default");
  const toDir = recovery.toDir && resolve(recovery.toDir);
  // Before the download, which may be long.
  if (toDir) await requireEmptyFolder(toDir);
  const connected = toDir || prefix !== undefined ? undefined : await connect(reading, recovery);

  await using backup = await Backup.open(reading);
  const state = await chooseState(backup, selection, recovery);
  if (state.keys.size === 0) throw nothingThere(backup, state, recovery);
  const steps = prefix === undefined ? plan(backup, state, selection, recovery) : [];
  const [{ ref, timeline }, warnings] = [
    backup.refAt(state.revision),
    [...backup.warnings, ...warningsOf(steps, toDir)],
  ];
  const target = connected?.server.url ?? toDir ?? context.config.etcd.endpoint;
  const kubeContext = connected?.server.context;
  tell(
    `${dryRun ? "Would recover" : "Recovering"} from ${ref} into ${target}${kubeContext ? ` (context ${kubeContext})` : ""}.`,
  );

  const running = { ...recovery, dryRun, signal, onWait: (what: string) => tell(`Waiting for ${what}…`) };
  let results: RecoverResult[];
  if (connected) {
    if (await isAnotherCluster(connected.cluster, state))
      tell("That is another cluster than the one which the backup was taken of.");
    results = await carryOut(connected.cluster, steps, running);
  } else if (toDir) results = await writeManifests(toDir, steps, dryRun);
  else results = await (await import("./keys.ts")).recoverKeys(context.config.etcd, state, running);
  return { ref, timeline, revision: state.revision, target, context: kubeContext, dryRun, results, warnings };
}
