// Takes a plan to the cluster, step by step. Each step first looks at what is there, so a run can be repeated.
import {
  type Failure,
  formatDuration,
  hasReason,
  OperatorError,
  type RecoverResult,
  toFailure,
} from "@etcdward/contracts";
import { sleep } from "@etcdward/runtime";
import { DEFINITIONS } from "../encoding/kinds.ts";
import { type KubeObject, mapAt } from "../encoding/object.ts";
import { inWords } from "../look/unread.ts";
import { type Cluster, Refusal } from "./cluster.ts";
import { differences } from "./differences.ts";
import { findOwners, finishOwnership, isUnfinished, ownerDropped } from "./ownership.ts";
import { type Creation, isVolume, resultOf, type Step } from "./plan.ts";
import { giveUpAddresses } from "./services.ts";
import { claimOf, decideVolume } from "./volumes.ts";

const POLL_MS = 250;

export interface Running {
  dryRun: boolean;
  /** How long to wait in all for deletions to end, and for each new CRD to be served. */
  timeoutMs: number;
  onWait(this: void, what: string): void;
  onResult(this: void, result: RecoverResult): void;
  signal: AbortSignal;
}

type Outcome = Omit<RecoverResult, keyof Step["name"]>;

class Run {
  readonly #cluster: Cluster;
  readonly #running: Running;
  readonly #results = new Map<Step, RecoverResult>();
  readonly #byUid: Map<string | undefined, Creation>;
  readonly #claims: Set<string>;
  /** Those that get their owners once everything is there. */
  readonly #waitingForOwners = new Map<Creation, KubeObject>();
  #deletionDeadlineMs: number | undefined;
  #outage: unknown;

  constructor(cluster: Cluster, steps: readonly Step[], running: Running) {
    const creations = steps.filter((step) => step.action === "create");
    const claims = creations.filter(({ resource }) => resource === "persistentvolumeclaims");
    this.#cluster = cluster;
    this.#running = running;
    this.#byUid = new Map(creations.map((each) => [each.stored.metadata.uid, each]));
    this.#claims = new Set(claims.map(({ name }) => `${name.namespace}/${name.name}`));
  }

  async take(step: Step): Promise<RecoverResult> {
    const result = step.action === "create" ? { ...step.name, ...(await this.#attempt(step)) } : resultOf(step);
    this.#results.set(step, result);
    return result;
  }

  async giveOwners() {
    for (const [creation, live] of this.#waitingForOwners) {
      const [result, warnings] = [this.#results.get(creation), await this.#finish(creation, live)];
      if (result && warnings.length > 0) result.warnings = [...(result.warnings ?? []), ...warnings];
    }
  }

  /** Each of thousands of objects does not wait in turn for a server that has gone. */
  async #attempt(creation: Creation): Promise<Outcome> {
    try {
      if (this.#outage) throw this.#outage;
      return await this.#bringBack(creation);
    } catch (error) {
      this.#running.signal.throwIfAborted();
      if (!this.#outage && hasReason(error, "KubernetesUnreachable"))
        await this.#cluster.check().catch(() => (this.#outage = error));
      return { outcome: "failed", ...toFailure(error) };
    }
  }

  #isLacking(step: Step) {
    const result = this.#results.get(step);
    // Whoever may not read a CRD or a Namespace may still be allowed to create things of it.
    if (result?.reason === "KubernetesAccessDenied" && step.name.namespace === undefined) return false;
    return step.action === "fail" || result?.outcome === "failed" || result?.reason === "DependencyFailed";
  }

  async #waitFor(what: string, deadlineMs: number, isDone: () => Promise<unknown>) {
    for (let round = 0; !(await isDone()); round++) {
      if (Date.now() >= deadlineMs) return false;
      if (round === 4) this.#running.onWait(what);
      await sleep(POLL_MS, this.#running.signal);
    }
    return true;
  }

  /** The object, once it is not on its way out. A dry run takes one that is for gone. */
  async #settled({ manifest, name }: Creation): Promise<KubeObject | undefined> {
    const { dryRun, timeoutMs } = this.#running;
    let live = await this.#cluster.get(manifest);
    if (!live?.metadata.deletionTimestamp) return live;
    if (dryRun) return undefined;
    this.#deletionDeadlineMs ??= Date.now() + timeoutMs;
    const isOver = async () => !(live = await this.#cluster.get(manifest))?.metadata.deletionTimestamp;
    if (await this.#waitFor(`the deletion of ${inWords(name)} to end`, this.#deletionDeadlineMs, isOver)) return live;
    throw new OperatorError(`it is still being deleted after ${formatDuration(timeoutMs)}`, {
      reason: "Terminating",
      remedy:
        "`kubectl get -o yaml` shows the finalizers and conditions that hold it. Run the same command again once it is gone, or give a longer --timeout.",
    });
  }

  async #bringBack(creation: Creation): Promise<Outcome> {
    const { manifest, stored, needs } = creation;
    const owners = isVolume(creation)
      ? []
      : (stored.metadata.ownerReferences ?? []).flatMap(({ uid }) => this.#byUid.get(uid) ?? []);
    const blocker = [...needs, ...owners].find((step) => this.#isLacking(step));
    const live = blocker ? await this.#cluster.get(manifest) : await this.#settled(creation);
    if (blocker && (!live || live.metadata.deletionTimestamp || this.#results.get(blocker)?.reason === "Terminating"))
      return {
        outcome: "skipped",
        reason: "DependencyFailed",
        message: `it needs ${inWords(blocker.name)}, which failed`,
      };
    if (creation.resource === "persistentvolumes") return this.#bringBackVolume(creation, live);
    return live ? this.#leaveAlone(creation, live) : this.#create(creation, structuredClone(manifest));
  }

  async #bringBackVolume(creation: Creation, live: KubeObject | undefined): Promise<Outcome> {
    const { stored, manifest } = creation;
    const claim = claimOf(stored);
    const found =
      claim && (await this.#cluster.get({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: claim }));
    const isClaimPlanned = this.#claims.has(claim?.id ?? "");
    if (found?.metadata.deletionTimestamp && isClaimPlanned && !this.#running.dryRun) {
      // The volume's fate is known only once its old claim has gone.
      await this.#settled({ ...creation, manifest: found, name: { key: "", kind: found.kind, ...claim } });
      return this.#bringBackVolume(creation, await this.#settled(creation));
    }
    const liveClaim = found?.metadata.deletionTimestamp ? undefined : found;
    const decided = decideVolume({ stored, live, liveClaim, isClaimPlanned });
    if (decided.action === "create") {
      const volume = structuredClone(manifest);
      Object.assign(mapAt(volume, "spec", "claimRef") ?? {}, { uid: decided.claimUid });
      return this.#create(creation, volume);
    }
    if (decided.action === "none") {
      const warnings = decided.warning && [decided.warning];
      if (warnings) return { outcome: live ? "exists" : "skipped", reason: decided.warning?.reason ?? "", warnings };
      return this.#leaveAlone(creation, live as KubeObject);
    }
    try {
      if (!this.#running.dryRun)
        await this.#cluster.patch(live as KubeObject, { spec: { claimRef: { uid: null, resourceVersion: null } } });
    } catch (error) {
      if (error instanceof Refusal && error.status === 409)
        return this.#bringBackVolume(creation, await this.#settled(creation));
      throw error;
    }
    return {
      outcome: "exists",
      reason: "VolumeReleased",
      message: `it was retained, and is now free for ${claim?.id} alone`,
    };
  }

  async #leaveAlone(creation: Creation, live: KubeObject): Promise<Outcome> {
    const warnings = isUnfinished(live) && !this.#running.dryRun ? await this.#adopt(creation, live) : [];
    const differs = differences(creation.manifest, live);
    const told = { outcome: "exists" as const, ...(warnings.length > 0 && { warnings }) };
    if (differs.length === 0) return { ...told, reason: "AlreadyThere" };
    return {
      ...told,
      reason: "Differs",
      message: `left as it is, though it differs in ${differs.join(", ")}`,
      differs,
    };
  }

  async #create(creation: Creation, object: KubeObject): Promise<Outcome> {
    const { dryRun, timeoutMs } = this.#running;
    const warnings = [...creation.warnings];
    const created = (): Outcome => ({
      outcome: "created",
      reason: creation.reason,
      ...(warnings.length > 0 && { warnings }),
    });
    const { found, missing } = await findOwners(this.#cluster, creation);
    if (dryRun) {
      warnings.push(...missing.filter(({ uid }) => !this.#byUid.has(uid)).map(ownerDropped));
      return created();
    }
    if (found.size > 0) object.metadata.ownerReferences = [...found.values()];
    const isNewKind = creation.needs.some(
      (step) => step.action === "create" && step.resource === DEFINITIONS && !this.#isLacking(step),
    );
    if (isNewKind)
      await this.#waitFor(`${object.kind} to be served`, Date.now() + timeoutMs, () =>
        this.#cluster.resourceOf(object),
      );
    for (;;) {
      try {
        const live = await this.#cluster.create(object);
        warnings.push(...(await this.#adopt(creation, live)));
        return created();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // A controller may have been quicker. A Service that is there is refused for its address, and not as a duplicate.
        const live = await this.#cluster.get(object).catch(() => undefined);
        if (live) return this.#leaveAlone(creation, live);
        const givenUp = creation.resource === "services/specs" ? giveUpAddresses(object, error) : [];
        if (givenUp.length === 0) throw error;
        warnings.push(...givenUp);
      }
    }
  }

  /** Finishes a new object now, or once the owners that come after it are there. */
  async #adopt(creation: Creation, live: KubeObject): Promise<Failure[]> {
    const owners = (creation.stored.metadata.ownerReferences ?? []).flatMap(({ uid }) => this.#byUid.get(uid) ?? []);
    if (owners.every((owner) => this.#results.has(owner))) return this.#finish(creation, live);
    this.#waitingForOwners.set(creation, live);
    return [];
  }

  async #finish(creation: Creation, live: KubeObject): Promise<Failure[]> {
    try {
      if (this.#outage) throw this.#outage;
      return await finishOwnership(this.#cluster, creation, live);
    } catch (error) {
      this.#running.signal.throwIfAborted();
      const message = `its owners and field managers could not be set, so a server-side apply may conflict: ${toFailure(error).message}`;
      return [
        { reason: "OwnershipUnfinished", message, remedy: "Run the same command again, as a user who may patch it." },
      ];
    }
  }
}

export async function carryOut(cluster: Cluster, steps: readonly Step[], running: Running): Promise<RecoverResult[]> {
  const [run, results] = [new Run(cluster, steps, running), [] as RecoverResult[]];
  for (const step of steps) {
    const result = await run.take(step);
    results.push(result);
    running.onResult(result);
  }
  await run.giveOwners();
  return results;
}
