import { type Config, isSecureEndpoint } from "@etcdward/config";
import { hasReason, type Identity, type Observation, type OperatorError, toFailure } from "@etcdward/contracts";
import { isNearQuota } from "@etcdward/policy";
import { readExpiries } from "./certificates.ts";
import { EtcdClient, type MemberStatus } from "./client.ts";
import { HttpSide } from "./http-side.ts";
import { LiveSize } from "./live-size.ts";

const CHECK_TIMEOUT_MS = 3000;
const QUICK_TIMEOUT_MS = 1500;
const QUOTA_EVERY_MS = 60_000;
/** While it is unknown, or so near that someone may be raising it. */
const QUOTA_SOON_MS = 5000;
/** etcd takes up a renewed certificate without a restart, but shows it only on a new connection. */
const CERTIFICATES_EVERY_MS = 20_000;
/** Corruption and learners are read from Status, which also says whose they are. */
const READ_PROBE = "/readyz?exclude=data_corruption&exclude=non_learner";

type Seen = Omit<Observation, "ageMs" | "troubleForMs" | "reachedBefore">;

const succeeds = (work: Promise<unknown>) =>
  work.then(
    () => true,
    () => false,
  );

/** Looks at one member again and again. A look costs the same however large the database is, until it nears its quota. */
export class Observer implements Disposable {
  readonly #settings: Config["etcd"];
  readonly #etcd: EtcdClient;
  readonly #http: HttpSide;
  /** The client port serves metrics too, except under k3s. */
  readonly #clientPort: HttpSide | undefined;
  readonly #liveSize: LiveSize;
  #certificates: { list: Observation["certificates"]; readAt: number } | undefined;
  #identity: Identity | null;
  #quota: { bytes: number | undefined; readAt: number } | undefined;
  #troubleSince: number | undefined;
  #wasFailing = false;

  constructor(settings: Config["etcd"], remembered: Identity | null = null) {
    this.#settings = settings;
    this.#etcd = new EtcdClient(settings);
    this.#http = new HttpSide(settings);
    this.#clientPort = settings.httpUrl ? new HttpSide({ ...settings, httpUrl: undefined }) : undefined;
    this.#liveSize = new LiveSize(new EtcdClient(settings));
    this.#identity = remembered;
  }

  /** The result is a function, because its ages are as of the moment it is asked for. */
  async look(signal: AbortSignal): Promise<() => Observation> {
    const startedAt = performance.now();
    if (this.#certificates?.list && startedAt - this.#certificates.readAt > CERTIFICATES_EVERY_MS) this.#disconnect();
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
    // After a failure they are read each time, so that the first new connection shows its own.
    if (this.#wasFailing) this.#certificates = undefined;
    this.#wasFailing = seen.failure !== undefined;
    const { list: certificates } = (this.#certificates ??= {
      list: isSecureEndpoint(this.#settings.endpoint)
        ? readExpiries(this.#settings, this.#etcd.servingCertificate)
        : undefined,
      readAt: startedAt,
    });
    this.#troubleSince = seen.confirmed ? undefined : (this.#troubleSince ?? performance.now());
    const troubleSince = this.#troubleSince;
    const since = (at: number) => Math.round(performance.now() - at);
    const reachedBefore = seen.identity?.endpoint === this.#settings.endpoint;
    return () => ({
      ...seen,
      ...(certificates && { certificates }),
      reachedBefore,
      ageMs: since(startedAt),
      troubleForMs: troubleSince === undefined ? null : since(troubleSince),
    });
  }

  /** Undefined where etcd's metrics cannot be read. */
  activePeers = (signal: AbortSignal) => this.#http.activePeers(signal, QUICK_TIMEOUT_MS);

  /** From Status, else etcd's metrics, else the setting. */
  async quotaOf(status: MemberStatus, signal: AbortSignal): Promise<number | null> {
    if (status.quota) return status.quota;
    const { bytes: known, readAt = -Infinity } = this.#quota ?? {};
    const everyMs = known === undefined || isNearQuota(status.dbSize, known) ? QUOTA_SOON_MS : QUOTA_EVERY_MS;
    if (performance.now() - readAt > everyMs) {
      const bytes =
        (await this.#http.quota(signal, QUICK_TIMEOUT_MS)) ?? (await this.#clientPort?.quota(signal, QUICK_TIMEOUT_MS));
      this.#quota = { bytes: bytes ?? known, readAt: performance.now() };
    }
    return this.#quota?.bytes ?? this.#settings.quota ?? null;
  }

  async #liveBytesOf({ dbSize, dbSizeInUse, revision }: MemberStatus, quota: number | null, signal: AbortSignal) {
    if (!isNearQuota(dbSize, quota)) {
      this.#liveSize.forget();
      return undefined;
    }
    const estimate = await this.#liveSize.at(revision, signal);
    return estimate === undefined ? undefined : { liveBytes: Math.min(estimate, dbSizeInUse) };
  }

  #disconnect() {
    this.#etcd[Symbol.dispose]();
    this.#certificates = undefined;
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
    const estimate = await this.#liveBytesOf(status, quota, signal);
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
      status: {
        version,
        leader: status.leaderId === memberId,
        revision,
        dbSize,
        dbSizeInUse,
        quota,
        ...estimate,
        alarms,
      },
    };
  }

  async #explain(error: unknown, live: boolean, reads: boolean, signal: AbortSignal): Promise<Seen> {
    const seen = { failure: toFailure(error), identity: this.#identity, confirmed: false, status: null };
    const busy = hasReason(error, "EtcdTimeout") && (await succeeds(this.#etcd.members(signal, QUICK_TIMEOUT_MS)));
    // The next look connects afresh, and a restarted member may have another quota.
    this.#disconnect();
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
    this.#clientPort?.[Symbol.dispose]();
    this.#liveSize[Symbol.dispose]();
  }
}
