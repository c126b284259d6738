import { type Config, readTlsFiles } from "@etcdward/config";
import type { Copy } from "@etcdward/contracts";
import type { ApiServer } from "@etcdward/kubernetes";
import { FaultLog, type Log, sleep } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import { withRegionOf } from "../snapshot-file.ts";
import { type PresentRecord, RecordsApi } from "./api.ts";
import { Comebacks } from "./comebacks.ts";
import type { FailedCopy } from "./failures.ts";
import { Lookups } from "./lookups.ts";
import { planRecords } from "./plan.ts";
import { carryOut } from "./round.ts";
import { programOf, recordsOfCopies, recordsOfFailures, type Setting, whyUnmirrored } from "./wanted.ts";

/** How often memory is checked for a change. It also lets the uploads of several nodes share one listing. */
const GLANCE_MS = 500;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

const WARNINGS = {
  HostPathUnknown: {
    message: "local snapshots get no records, since their path on the host is not known",
    remedy: "Set snapshot.hostDir, for the reconciler too, to the host's folder that is mounted as snapshot.dir.",
  },
  NotANodeName: {
    message: "local snapshots get no records where the node's name cannot be that of a Kubernetes Node",
    remedy: "Set each agent's node to its Node's name, which must fit in a label's 63 characters.",
  },
  RecordsContested: {
    message: "something keeps deleting snapshot records, so they are written back less and less often",
    remedy:
      "k3s deletes the records of files outside its own folder and bucket. Set etcd-disable-snapshots: true there.",
  },
};

export interface MirrorSource {
  /** Cheap, and different whenever `view` is. */
  version(): string;
  view(): {
    copies: Copy[];
    failures: FailedCopy[];
    /** Whether a copy that is lacking on this node, or with null in the bucket, is known to be gone. */
    isComplete: (holder: string | null) => boolean;
  };
}

/** Keeps the cluster's ETCDSnapshotFile records true to the inventory. Its faults hold up nothing else. */
export class RecordMirror {
  /** Whether the last round did all that it should; undefined before the first and while it is not running. */
  works: boolean | undefined;
  readonly #config: Config;
  readonly #folder: Destination | undefined;
  readonly #log: Log;
  readonly #connect: () => ApiServer;
  readonly #faults: FaultLog;
  readonly #comebacks = new Comebacks();
  readonly #warned = new Set<string>();
  #sweepAt = 0;

  /** Refuses only when no API server is configured at all. A kubeconfig that is not there yet is waited for. */
  static async open(config: Config, folder: Destination | undefined, log: Log) {
    // The Kubernetes client is large, and loaded only when it is used.
    const { ApiServer, requireApiServer } = await import("@etcdward/kubernetes");
    requireApiServer(config.kubernetes.kubeconfig);
    return new RecordMirror(config, folder, log, () => new ApiServer(config.kubernetes.kubeconfig));
  }

  private constructor(config: Config, folder: Destination | undefined, log: Log, connect: () => ApiServer) {
    this.#config = config;
    this.#folder = folder;
    this.#log = log;
    this.#connect = connect;
    this.#faults = new FaultLog(log, "mirroring snapshot records");
  }

  /** Brings the next sweep forward. A sweep is a round that also brings back what others have deleted. */
  sweepSoon() {
    this.#sweepAt = 0;
  }

  /** Calls the API server only after a change, for a sweep every reconcile.interval, and to retry. It never rejects. */
  async run(source: MirrorSource, signal: AbortSignal) {
    let mirrored: string | undefined;
    let retry: { at: number; pauseMs: number } | undefined;
    let sweepIsOwed = false;
    for (; !signal.aborted; await sleep(GLANCE_MS, signal)) {
      const [now, version] = [performance.now(), source.version()];
      if (version === mirrored && now < Math.min(this.#sweepAt, retry?.at ?? Infinity)) continue;
      mirrored = version;
      if (now >= this.#sweepAt) [sweepIsOwed, this.#sweepAt] = [true, now + this.#config.reconcile.interval];
      let isDone = false;
      try {
        // The kubeconfig is read for each round, since k3s writes it late and again when it rotates certificates.
        const api = new RecordsApi(this.#connect());
        const present = await api.list(signal);
        const isSweep = sweepIsOwed;
        sweepIsOwed = false;
        isDone = !(await this.#round(api, present, source.view(), isSweep, signal)).raced;
        this.#faults.passed();
      } catch (error) {
        if (!signal.aborted) this.#faults.failed(error);
      }
      this.works = this.#faults.failure === undefined;
      const pauseMs = retry ? Math.min(2 * retry.pauseMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      retry = isDone ? undefined : { at: performance.now() + pauseMs, pauseMs };
    }
    this.works = undefined;
  }

  #round(
    api: RecordsApi,
    present: PresentRecord[],
    { copies, failures, isComplete }: ReturnType<MirrorSource["view"]>,
    isSweep: boolean,
    signal: AbortSignal,
  ) {
    const [config, folder, log, comebacks] = [this.#config, this.#folder, this.#log, this.#comebacks];
    const setting: Setting = {
      config: withRegionOf(folder, config),
      inPod: Boolean(process.env["KUBERNETES_SERVICE_HOST"]),
      ca: [readTlsFiles("s3", config.s3).ca, config.s3.caData].filter(Boolean).join("\n") || undefined,
      locationInBucket: (name) => folder?.locationOf(name),
    };
    for (const copy of copies) {
      const reason = whyUnmirrored(copy, setting);
      if (reason && reason !== "OtherCluster") this.#warnOnce(reason, { snapshot: copy.name, holder: copy.holder });
    }
    const wanted = [...recordsOfCopies(copies, setting), ...recordsOfFailures(failures, setting)];
    const { resting, contested } = comebacks.observe(namesOf(wanted), namesOf(present), isSweep);
    if (contested.length > 0) this.#warnOnce("RecordsContested", { record: contested[0] });

    const { cluster } = config;
    const plan = planRecords({ cluster, nowMs: Date.now(), copies, isComplete, wanted, present, resting });
    const readConfigMap = () => api.readExtraMetadata(programOf(config), signal);
    const lookups = new Lookups({ copies, folder, readConfigMap, log }, signal);
    return carryOut(plan, { api, lookups, comebacks, log }, signal);
  }

  #warnOnce(reason: keyof typeof WARNINGS, example: object) {
    if (this.#warned.has(reason)) return;
    this.#warned.add(reason);
    this.#log.warn({ reason, remedy: WARNINGS[reason].remedy, ...example }, WARNINGS[reason].message);
  }
}

const namesOf = (records: readonly { metadata: { name: string } }[]) =>
  new Set(records.map(({ metadata }) => metadata.name));
