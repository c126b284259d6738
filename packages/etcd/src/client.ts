import type { Config } from "@etcdward/config";
import { type Alarm, type EtcdMember, formatDuration, messageOf, OperatorError } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import { Channel, FRAME_HEADER_BYTES, GrpcError, type Receiver } from "./channel.ts";
import { diagnose } from "./diagnosis.ts";
import {
  ALARMS,
  DEACTIVATE,
  decodeResponse,
  encodeRequest,
  type Method,
  pathOf,
  type Responses,
  toDecimalId,
  toHexId,
} from "./protocol.ts";
import { earlyRelease, SnapshotStreamParser } from "./snapshot-stream.ts";
import { type WatchAnswer, WatchStreamParser } from "./watch-stream.ts";

const CALL_TIMEOUT_MS = 10_000;
const MAX_RESPONSE_BYTES = 16 * 1024 * 1024;
const STALE_TOKEN = /invalid auth token|revision of auth store|revision in header is old|user name is empty/;

export interface MemberStatus {
  clusterId: string;
  memberId: string;
  version: string;
  revision: number;
  leaderId: string | null;
  learner: boolean;
  dbSize: number;
  dbSizeInUse: number;
  raftIndex: number;
  appliedIndex: number;
  /** Only where etcd gives a value that can be trusted. */
  quota: number | null;
  /** The whole cluster's alarms, as this member knows them. */
  alarms: { memberId: string; alarm: string }[];
}

/** Gets each piece of the snapshot stream, valid only during the call. A returned promise holds the stream back. */
export type SnapshotSink = (pieces: Buffer[], databaseBytes: number) => Promise<void> | undefined;

/** One member, and never another in its place. Nothing that reached etcd is ever sent again. */
export class EtcdClient implements Disposable {
  readonly #settings: Config["etcd"];
  readonly #channel: Channel;
  #token: string | undefined;

  constructor(settings: Config["etcd"]) {
    this.#settings = settings;
    this.#channel = new Channel(settings);
  }

  get servingCertificate() {
    return this.#channel.certificate;
  }

  async status(signal: AbortSignal, timeoutMs = CALL_TIMEOUT_MS): Promise<MemberStatus> {
    const status = await this.#unary("Status", {}, "reach", signal, timeoutMs);
    return {
      clusterId: toHexId(status.header.cluster_id),
      memberId: toHexId(status.header.member_id),
      version: status.version,
      revision: Number(status.header.revision),
      leaderId: status.leader === "0" ? null : toHexId(status.leader),
      learner: status.isLearner,
      dbSize: Number(status.dbSize),
      dbSizeInUse: Number(status.dbSizeInUse),
      raftIndex: Number(status.raftIndex),
      appliedIndex: Number(status.raftAppliedIndex),
      quota: /^3\.6\.[0-5]\b/.test(status.version) ? null : Math.max(0, Number(status.dbSizeQuota)) || null,
      alarms: status.errors.flatMap((line) => {
        const alarm = /alarm:\s*(\w+)/.exec(line)?.[1];
        return alarm ? [{ memberId: toHexId(/memberID:\s*(\d+)/.exec(line)?.[1] ?? "0"), alarm }] : [];
      }),
    };
  }

  /** Counts one key, which costs the same in any database, and returns the revision. */
  async read(consistency: "linearizable" | "serializable", signal: AbortSignal, timeoutMs = CALL_TIMEOUT_MS) {
    const request = { key: Buffer.from("health"), count_only: true, serializable: consistency === "serializable" };
    return Number((await this.#unary("Range", request, "read from", signal, timeoutMs)).header.revision);
  }

  /** False once a compaction has gone past the revision. */
  async hasRevision(revision: number, signal: AbortSignal) {
    const request = { key: Buffer.from("health"), count_only: true, revision };
    return this.#unary("Range", request, "read from", signal, CALL_TIMEOUT_MS).then(
      () => true,
      (error: unknown) => (messageOf(error).includes("has been compacted") ? false : Promise.reject(error)),
    );
  }

  /** A range's first key, its size with its value, and how many keys the range has. etcd reads that one value alone. */
  async firstKey(from: Buffer, end: Buffer, signal: AbortSignal, timeoutMs: number) {
    const request = { key: from, range_end: end, limit: 1, serializable: true };
    const { kvs, count } = await this.#unary("Range", request, "read from", signal, timeoutMs);
    const [first] = kvs;
    // A copy, or the key would keep the whole answer in memory.
    return first && { key: Buffer.from(first.key), bytes: first.key.length + first.value.length, count: Number(count) };
  }

  /** As this member knows them. It answers without quorum, and while it defragments. */
  async peers(signal: AbortSignal, timeoutMs = CALL_TIMEOUT_MS): Promise<(EtcdMember & { peerUrls: string[] })[]> {
    const { members } = await this.#unary("MemberList", {}, "list the members of", signal, timeoutMs);
    return members.map(({ ID, name, isLearner, clientURLs, peerURLs }) => ({
      id: toHexId(ID),
      name,
      learner: isLearner,
      clientUrls: clientURLs,
      peerUrls: peerURLs,
    }));
  }

  /** The same, as agents report and remember them. */
  async members(signal: AbortSignal, timeoutMs?: number): Promise<EtcdMember[]> {
    return (await this.peers(signal, timeoutMs)).map(({ id, name, learner, clientUrls }) => ({
      id,
      name,
      learner,
      clientUrls,
    }));
  }

  async removeMember(id: string, signal: AbortSignal) {
    await this.#unary("MemberRemove", { ID: toDecimalId(id) }, "remove a member from", signal, CALL_TIMEOUT_MS);
  }

  async addLearner(peerURLs: string[], signal: AbortSignal) {
    await this.#unary("MemberAdd", { peerURLs, isLearner: true }, "add a learner to", signal, CALL_TIMEOUT_MS);
  }

  async promote(id: string, signal: AbortSignal) {
    await this.#unary("MemberPromote", { ID: toDecimalId(id) }, "promote the learner of", signal, CALL_TIMEOUT_MS);
  }

  /** No deadline and no way to cancel: neither would stop etcd, only hide how it went. */
  async defragment() {
    await this.#unary("Defragment", {}, "defragment", new AbortController().signal);
  }

  /** Discards history up to a revision, and waits until this member has freed its pages. etcd goes on past the deadline. */
  async compact(revision: number, signal: AbortSignal, timeoutMs: number) {
    await this.#unary("Compaction", { revision, physical: true }, "compact", signal, timeoutMs).catch(
      (error: unknown) => {
        if (!messageOf(error).includes("has been compacted")) throw error;
      },
    );
  }

  async moveLeader(memberId: string, signal: AbortSignal) {
    await this.#unary(
      "MoveLeader",
      { targetID: toDecimalId(memberId) },
      "move the leadership of",
      signal,
      CALL_TIMEOUT_MS,
    );
  }

  async disarm({ alarm, memberId }: Alarm, signal: AbortSignal) {
    const request = { action: DEACTIVATE, alarm: ALARMS[alarm], memberID: toDecimalId(memberId) };
    await this.#unary("Alarm", request, `clear the ${alarm} alarm of`, signal, CALL_TIMEOUT_MS);
  }

  /** Counts all keys at a revision, where 0 is the present. Its cost grows with the database, so it is for a scratch etcd only. */
  async countKeys(revision: number, signal: AbortSignal) {
    const everything = Buffer.from([0]);
    const { header, count } = await this.#unary(
      "Range",
      { key: everything, range_end: everything, revision, count_only: true },
      "count the keys of",
      signal,
    );
    return { revision: Number(header.revision), keys: Number(count) };
  }

  /** For a scratch etcd only. Returns the new revision. */
  async put(key: string, value: string, signal: AbortSignal) {
    return Number(
      (
        await this.#unary(
          "Put",
          { key: Buffer.from(key), value: Buffer.from(value) },
          "write to",
          signal,
          CALL_TIMEOUT_MS,
        )
      ).header.revision,
    );
  }

  /** Streams the database and its trailer. It fails when nothing moves for `etcd.idleTimeout`, whoever is slow. */
  async snapshot(sink: SnapshotSink, signal: AbortSignal) {
    const { endpoint, idleTimeout } = this.#settings;
    using scope = new Scope(signal);
    using idle = setTimeout(
      () => scope.abort(this.#silence("its snapshot stream stood still for", idleTimeout)),
      idleTimeout,
    );
    const parser = new SnapshotStreamParser();
    const release = earlyRelease();
    let sinkError: unknown;
    try {
      await this.#authenticated(scope.signal, (token) =>
        this.#channel.call(pathOf("Snapshot"), new Uint8Array(), token, scope.signal, (chunk) => {
          idle.refresh();
          release(chunk);
          const pieces = parser.parse(chunk);
          return pieces.length === 0
            ? undefined
            : sink(pieces, parser.databaseBytes ?? 0)?.catch((error: unknown) => {
                throw (sinkError = error);
              });
        }),
      );
    } catch (error) {
      // A cancellation cannot reach a member that has stopped reading; a closed connection does.
      this.#channel.close();
      throw sinkError ?? (signal.aborted ? signal.reason : diagnose(error, endpoint, "stream a snapshot from"));
    }
  }

  /** Follows all keys from a revision on, until it fails or the signal aborts. A promise from `take` holds the stream back. */
  async watch(fromRevision: number, take: (answer: WatchAnswer) => Promise<void> | undefined, signal: AbortSignal) {
    const everything = Buffer.from([0]);
    const create = { key: everything, range_end: everything, start_revision: fromRevision };
    const request = encodeRequest("Watch", { create_request: create });
    try {
      await this.#authenticated(signal, (token) => {
        const parser = new WatchStreamParser();
        return this.#channel.call(pathOf("Watch"), request, token, signal, (chunk) =>
          parser.parse(chunk).reduce<Promise<void> | undefined>((busy, answer) => take(answer) ?? busy, undefined),
        );
      });
      throw new Error("it ended the watch");
    } catch (error) {
      this.#channel.close();
      throw signal.aborted ? signal.reason : diagnose(error, this.#settings.endpoint, "watch");
    }
  }

  /** The TTL that a lease was granted with, in seconds. Undefined if it is gone. */
  async grantedTtl(id: string, signal: AbortSignal, timeoutMs = CALL_TIMEOUT_MS) {
    const { grantedTTL } = await this.#unary("LeaseTimeToLive", { ID: id }, "look up a lease in", signal, timeoutMs);
    return Number(grantedTTL) > 0 ? Number(grantedTTL) : undefined;
  }

  /** etcd reads its whole database for this. */
  async hash(revision: number, signal: AbortSignal) {
    const { hash, compact_revision: compacted } = await this.#unary("HashKV", { revision }, "hash", signal);
    return { revision, compactRevision: Number(compacted), hash };
  }

  /** Differs after any change of users or roles. It needs etcd 3.5, and with authentication the root role. */
  async authRevision(signal: AbortSignal) {
    const { enabled, authRevision } = await this.#unary(
      "AuthStatus",
      {},
      "ask about the users of",
      signal,
      CALL_TIMEOUT_MS,
    );
    return `${enabled} ${authRevision}`;
  }

  #silence(what: string, ms: number) {
    return new OperatorError(`etcd at ${this.#settings.endpoint} is not answering: ${what} ${formatDuration(ms)}`, {
      reason: "EtcdTimeout",
      remedy: "See etcd's own log. A member answers nothing while it defragments, or after restarting without quorum.",
      retryable: true,
    });
  }

  async #unary<M extends Method>(method: M, request: object, doing: string, signal: AbortSignal, timeoutMs?: number) {
    using scope = new Scope(signal, timeoutMs, () => this.#silence("no reply in", timeoutMs ?? 0));
    try {
      return await this.#authenticated(scope.signal, (token) => this.#exchange(method, request, token, scope.signal));
    } catch (error) {
      throw signal.aborted ? signal.reason : diagnose(error, this.#settings.endpoint, doing);
    }
  }

  async #exchange<M extends Method>(
    method: M,
    request: object,
    token: string | undefined,
    signal: AbortSignal,
  ): Promise<Responses[M]> {
    const chunks: Buffer[] = [];
    let length = 0;
    const collect: Receiver = (chunk) => {
      if ((length += chunk.length) > MAX_RESPONSE_BYTES) throw new Error("its answer is larger than any of etcd's");
      chunks.push(chunk);
      return undefined;
    };
    await this.#channel.call(pathOf(method), encodeRequest(method, request), token, signal, collect);
    return decodeResponse(method, Buffer.concat(chunks).subarray(FRAME_HEADER_BYTES));
  }

  /** A call that etcd refused for its token did nothing, so it is the one kind that is safe to send again. */
  async #authenticated<T>(signal: AbortSignal, call: (token: string | undefined) => Promise<T>): Promise<T> {
    const { username, password } = this.#settings;
    if (!username || !password) return call(undefined);
    if (this.#token !== undefined) {
      try {
        return await call(this.#token);
      } catch (error) {
        if (!(error instanceof GrpcError && STALE_TOKEN.test(error.message))) throw error;
      }
    }
    try {
      this.#token = (
        await this.#exchange("Authenticate", { name: username, password: password() }, undefined, signal)
      ).token;
    } catch (error) {
      if (!(error instanceof GrpcError && /authentication is not enabled/.test(error.message))) throw error;
      this.#token = "";
    }
    return call(this.#token);
  }

  /** Drops the connection. The client stays usable, and reads its certificates afresh for the next call. */
  [Symbol.dispose]() {
    this.#channel.close();
  }
}
