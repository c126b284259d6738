import type { Config } from "@etcdward/config";
import { hasReason, type Identity, type Observation, type OperatorError, toFailure } from "@etcdward/contracts";
import { EtcdClient, type MemberStatus } from "./client.ts";
import { HttpSide } from "./http-side.ts";

const CHECK_TIMEOUT_MS = 3000;
const QUICK_TIMEOUT_MS = 1500;
const QUOTA_EVERY_MS = 60_000;
/** Corruption and learners are read from Status, which also says whose they are. */
const READ_PROBE = "/readyz?exclude=data_corruption&exclude=non_learner";

type Seen = Omit<Observation, "ageMs" | "troubleForMs" | "reachedBefore">;

const succeeds = (work: Promise<unknown>) =>
  work.then(
    () => true,
    () => false,
  );

/** Looks at one member again and again. Every call costs the same however large the database is. */
export class Observer implements Disposable {
  readonly #settings: Config["etcd"];
  readonly #etcd: EtcdClient;
  readonly #http: HttpSide;
  #identity: Identity | null;
  #quota: { bytes: number | undefined; readAt: number } | undefined;
  #troubleSince: number | undefined;

  constructor(settings: Config["etcd"], remembered: Identity | null = null) {
    this.#settings = settings;
    this.#etcd = new EtcdClient(settings);
    this.#http = new HttpSide(settings);
    this.#identity = remembered;
  }

  /** The result is a function, because its ages are as of the moment it is asked for. */
  async look(signal: AbortSignal): Promise<() => Observation> {
    const startedAt = performance.now();
    const asked = this.#etcd.status(signal, CHECK_TIMEOUT_MS);
    const [, live, reads] = await Promise.all([
      succeeds(asked),
      this.#check("/livez", "serializable", signal),
      this.#check(READ_PROBE, "linearizable", signal),
    ]);
    const seen = await asked.then(
      // etcd 3.4 gives its status to anyone, and refuses only the reads.
      (status) =>
        reads instanceof Error
          ? this.#explain(reads, false, false, signal)
          : this.#describe(status, live === true, reads, signal),
      (error: unknown) => this.#explain(error, live === true, reads === true, signal),
    );
    signal.throwIfAborted();
    this.#troubleSince = seen.confirmed ? undefined : (this.#troubleSince ?? performance.now());
    const troubleSince = this.#troubleSince;
    const since = (at: number) => Math.round(performance.now() - at);
    const reachedBefore = seen.identity?.endpoint === this.#settings.endpoint;
    return () => ({
      ...seen,
      reachedBefore,
      ageMs: since(startedAt),
      troubleForMs: troubleSince === undefined ? null : since(troubleSince),
    });
  }

  /** From Status, else etcd's metrics, else the setting. */
  async quotaOf(status: MemberStatus, signal: AbortSignal): Promise<number | null> {
    if (status.quota) return status.quota;
    if (!this.#quota || performance.now() - this.#quota.readAt > QUOTA_EVERY_MS) {
      this.#quota = { bytes: await this.#http.quota(signal, QUICK_TIMEOUT_MS), readAt: performance.now() };
    }
    return this.#quota.bytes ?? this.#settings.quota ?? null;
  }

  /** etcd's own probe where it has one, and the same read over gRPC where it has not, or gives no verdict. */
  async #check(
    path: string,
    consistency: "serializable" | "linearizable",
    signal: AbortSignal,
  ): Promise<boolean | OperatorError> {
    const verdict = await this.#http.probe(path, signal, QUICK_TIMEOUT_MS);
    // A user who may not read the key has still been answered by a working member.
    const read = () =>
      this.#etcd.read(consistency, signal, CHECK_TIMEOUT_MS).then(
        () => true,
        (error: unknown) => (hasReason(error, "EtcdAuthFailed") ? error : hasReason(error, "EtcdPermissionDenied")),
      );
    return verdict ?? read();
  }

  async #describe(status: MemberStatus, live: boolean, reads: boolean, signal: AbortSignal): Promise<Seen> {
    const { clusterId, memberId, learner, raftIndex, version, revision, dbSize, dbSizeInUse, alarms } = status;
    // After the read, so that the list is at least as new: etcd 3.4 ignores a request for a linearizable one.
    const [listed, quota] = await Promise.all([
      learner ? [] : this.#etcd.members(signal, QUICK_TIMEOUT_MS).catch(() => undefined),
      this.quotaOf(status, signal),
    ]);
    const before = this.#identity;
    const isSame = before?.clusterId === clusterId && before.memberId === memberId;
    this.#identity =
      listed || !isSame
        ? {
            version: 1,
            endpoint: this.#settings.endpoint,
            clusterId,
            memberId,
            learner,
            raftIndex,
            members: listed ?? [],
          }
        : before;
    return {
      contact: "answered",
      identity: this.#identity,
      live,
      confirmed: reads && !learner && listed !== undefined,
      status: { version, leader: status.leaderId === memberId, revision, dbSize, dbSizeInUse, quota, alarms },
    };
  }

  async #explain(error: unknown, live: boolean, reads: boolean, signal: AbortSignal): Promise<Seen> {
    const seen = { failure: toFailure(error), identity: this.#identity, confirmed: false, status: null };
    const busy = hasReason(error, "EtcdTimeout") && (await succeeds(this.#etcd.members(signal, QUICK_TIMEOUT_MS)));
    // The next look connects afresh, and a restarted member may have another quota.
    this.#etcd[Symbol.dispose]();
    this.#quota = undefined;
    if (busy) return { ...seen, contact: "busy", live: true };
    if (hasReason(error, "BadCertificate", "EtcdAuthFailed", "EtcdPermissionDenied", "InvalidConfig"))
      return { ...seen, contact: "denied", live: live || null };
    // A member restarted without quorum accepts connections and answers nothing, and a restart would not help it.
    if (hasReason(error, "EtcdTimeout", "NoQuorum")) return { ...seen, contact: "silent", live: live || null };
    // If etcd's own probe passes, it is the endpoint that is wrong.
    return { ...seen, contact: reads ? "denied" : "refused", live };
  }

  [Symbol.dispose]() {
    this.#etcd[Symbol.dispose]();
    this.#http[Symbol.dispose]();
  }
}
