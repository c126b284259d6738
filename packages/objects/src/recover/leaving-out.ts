// The objects that must not be created again, each with its reason.
import { groupKindOf, type KubeObject, mapsAt, textAt } from "../encoding/object.ts";

export interface Why {
  reason: string;
  message: string;
}

const MADE_BY_CONTROLLERS = [
  "Pod",
  "ReplicaSet.apps",
  "ControllerRevision.apps",
  "Job.batch",
  "EndpointSlice.discovery.k8s.io",
];
const CONTROLLERS =
  /^((Deployment|ReplicaSet|StatefulSet|DaemonSet)\.apps|(Cron)?Job\.batch|ReplicationController|Service|Endpoints|Node)$/;
const JOB_ENDS = ["Complete", "Failed", "SuccessCriteriaMet", "FailureTarget"];

const isFinishedJob = (job: KubeObject) =>
  mapsAt(job, "status", "conditions").some(
    (condition) => JOB_ENDS.includes(textAt(condition, "type") ?? "") && condition["status"] === "True",
  );

/** What the object alone shows. */
export function reasonToLeaveOut(object: KubeObject): Why | undefined {
  const [kind, { name, ownerReferences = [], labels = {} }] = [groupKindOf(object), object.metadata];
  if (kind === "Event" || kind === "Lease.coordination.k8s.io")
    return { reason: "Transient", message: "it matters only for minutes" };
  if (kind === "ConfigMap" && name === "kube-root-ca.crt")
    return { reason: "MadeByController", message: "Kubernetes puts it in every namespace" };
  if (kind === "Job.batch" && isFinishedJob(object))
    return { reason: "FinishedJob", message: "it had finished, and would run again" };
  if (kind === "Endpoints" && labels["endpoints.kubernetes.io/managed-by"])
    return { reason: "MadeByController", message: "Kubernetes makes it for its Service" };
  const owner = ownerReferences.find(({ controller }) => controller);
  // A Pod controls only the claims that last as long as it does.
  const isMadeAgain =
    owner &&
    (groupKindOf(owner) === "Pod"
      ? /^(PersistentVolumeClaim|ResourceClaim\.resource\.k8s\.io)$/.test(kind)
      : MADE_BY_CONTROLLERS.includes(kind) && CONTROLLERS.test(groupKindOf(owner)));
  if (isMadeAgain) return { reason: "MadeByController", message: `${owner.kind} ${owner.name} makes its own` };
  if (kind === "Pod" && /^(Succeeded|Failed)$/.test(textAt(object, "status", "phase") ?? ""))
    return { reason: "FinishedPod", message: "it had finished, and would run again" };
  return undefined;
}
