// The few messages of etcd's rpc.proto that etcdward uses. A test holds them against the definitions in `etcd3`.
import Long from "long";
import protobuf from "protobufjs/light.js";

// protobufjs looks for this module at run time, which fails in a bundle; member ids would then lose digits.
protobuf.util.Long = Long;
protobuf.configure();

/** Field name to number and type. `[]` marks a repeated field. */
export const MESSAGES: Record<string, Record<string, [number, string]>> = {
  ResponseHeader: { cluster_id: [1, "uint64"], member_id: [2, "uint64"], revision: [3, "int64"] },
  StatusRequest: {},
  StatusResponse: {
    header: [1, "ResponseHeader"],
    version: [2, "string"],
    dbSize: [3, "int64"],
    leader: [4, "uint64"],
    raftIndex: [5, "uint64"],
    raftAppliedIndex: [7, "uint64"],
    errors: [8, "string[]"],
    dbSizeInUse: [9, "int64"],
    isLearner: [10, "bool"],
    // From etcd 3.6.
    dbSizeQuota: [12, "int64"],
  },
  RangeRequest: {
    key: [1, "bytes"],
    range_end: [2, "bytes"],
    limit: [3, "int64"],
    revision: [4, "int64"],
    serializable: [7, "bool"],
    count_only: [9, "bool"],
  },
  RangeResponse: { header: [1, "ResponseHeader"], kvs: [2, "KeyValue[]"], count: [4, "int64"] },
  KeyValue: { key: [1, "bytes"], value: [5, "bytes"] },
  PutRequest: { key: [1, "bytes"], value: [2, "bytes"] },
  PutResponse: { header: [1, "ResponseHeader"] },
  MemberListRequest: {},
  MemberListResponse: { members: [2, "Member[]"] },
  Member: {
    ID: [1, "uint64"],
    name: [2, "string"],
    peerURLs: [3, "string[]"],
    clientURLs: [4, "string[]"],
    isLearner: [5, "bool"],
  },
  MemberAddRequest: { peerURLs: [1, "string[]"], isLearner: [2, "bool"] },
  MemberAddResponse: {},
  MemberRemoveRequest: { ID: [1, "uint64"] },
  MemberRemoveResponse: {},
  MemberPromoteRequest: { ID: [1, "uint64"] },
  MemberPromoteResponse: {},
  SnapshotResponse: { remaining_bytes: [2, "uint64"], blob: [3, "bytes"] },
  DefragmentRequest: {},
  DefragmentResponse: {},
  CompactionRequest: { revision: [1, "int64"], physical: [2, "bool"] },
  CompactionResponse: {},
  MoveLeaderRequest: { targetID: [1, "uint64"] },
  MoveLeaderResponse: {},
  AlarmRequest: { action: [1, "int32"], memberID: [2, "uint64"], alarm: [3, "int32"] },
  AlarmResponse: {},
  WatchRequest: { create_request: [1, "WatchCreateRequest"] },
  WatchCreateRequest: { key: [1, "bytes"], range_end: [2, "bytes"], start_revision: [3, "int64"] },
  LeaseTimeToLiveRequest: { ID: [1, "int64"] },
  LeaseTimeToLiveResponse: { grantedTTL: [4, "int64"] },
  HashKVRequest: { revision: [1, "int64"] },
  HashKVResponse: { hash: [2, "uint32"], compact_revision: [3, "int64"] },
  AuthStatusRequest: {},
  AuthStatusResponse: { enabled: [2, "bool"], authRevision: [3, "uint64"] },
  AuthenticateRequest: { name: [1, "string"], password: [2, "string"] },
  AuthenticateResponse: { token: [2, "string"] },
};

const toField = ([id, type]: [number, string]) =>
  type.endsWith("[]") ? { id, type: type.slice(0, -2), rule: "repeated" } : { id, type };

const root = protobuf.Root.fromJSON({
  nested: Object.fromEntries(
    Object.entries(MESSAGES).map(([name, fields]) => [
      name,
      { fields: Object.fromEntries(Object.entries(fields).map(([field, spec]) => [field, toField(spec)])) },
    ]),
  ),
});

/** 64-bit values are decimal text. */
export interface Header {
  cluster_id: string;
  member_id: string;
  revision: string;
}

export interface Responses {
  Status: {
    header: Header;
    version: string;
    dbSize: string;
    dbSizeInUse: string;
    leader: string;
    errors: string[];
    isLearner: boolean;
    raftIndex: string;
    raftAppliedIndex: string;
    dbSizeQuota: string;
  };
  Range: { header: Header; kvs: { key: Buffer; value: Buffer }[]; count: string };
  Put: { header: Header };
  Authenticate: { token: string };
  MemberList: { members: { ID: string; name: string; peerURLs: string[]; clientURLs: string[]; isLearner: boolean }[] };
  MemberAdd: object;
  MemberRemove: object;
  MemberPromote: object;
  Defragment: object;
  Compaction: object;
  MoveLeader: object;
  Alarm: object;
  LeaseTimeToLive: { grantedTTL: string };
  HashKV: { hash: number; compact_revision: string };
  AuthStatus: { enabled: boolean; authRevision: string };
}
export type Method = keyof Responses;
type Stream = "Snapshot" | "Watch";

const PATHS: Record<Method | Stream, string> = {
  Watch: "Watch/Watch",
  LeaseTimeToLive: "Lease/LeaseTimeToLive",
  HashKV: "Maintenance/HashKV",
  AuthStatus: "Auth/AuthStatus",
  Status: "Maintenance/Status",
  Snapshot: "Maintenance/Snapshot",
  Defragment: "Maintenance/Defragment",
  MoveLeader: "Maintenance/MoveLeader",
  Alarm: "Maintenance/Alarm",
  MemberList: "Cluster/MemberList",
  MemberAdd: "Cluster/MemberAdd",
  MemberRemove: "Cluster/MemberRemove",
  MemberPromote: "Cluster/MemberPromote",
  Range: "KV/Range",
  Put: "KV/Put",
  Compaction: "KV/Compact",
  Authenticate: "Auth/Authenticate",
};

export const pathOf = (method: Method | Stream) => `/etcdserverpb.${PATHS[method]}`;

/** Numbers, because a misspelt name encodes as 0, which turns a disarm into a successful listing. */
export const DEACTIVATE = 2;
export const ALARMS: Record<string, number> = { NOSPACE: 1, CORRUPT: 2 };

export function encodeRequest(method: Method | "Watch", request: object): Uint8Array {
  const type = root.lookupType(`${method}Request`);
  return type.encode(type.fromObject(request)).finish();
}

export function decodeResponse<M extends Method>(method: M, bytes: Uint8Array): Responses[M] {
  const type = root.lookupType(`${method}Response`);
  return type.toObject(type.decode(bytes), { longs: String, defaults: true }) as Responses[M];
}

const SnapshotResponse = root.lookupType("SnapshotResponse");

/** The blob is a view into `bytes`. */
export const decodeSnapshotResponse = (bytes: Buffer) =>
  SnapshotResponse.decode(bytes) as unknown as { remaining_bytes: Long; blob: Buffer };

export const toHexId = (decimal: string) => BigInt(decimal).toString(16);
export const toDecimalId = (hex: string) => BigInt(`0x${hex}`).toString();
