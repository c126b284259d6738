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
    errors: [8, "string[]"],
    dbSizeInUse: [9, "int64"],
    isLearner: [10, "bool"],
    // From etcd 3.6.
    dbSizeQuota: [12, "int64"],
  },
  RangeRequest: {
    key: [1, "bytes"],
    range_end: [2, "bytes"],
    revision: [4, "int64"],
    serializable: [7, "bool"],
    count_only: [9, "bool"],
  },
  RangeResponse: { header: [1, "ResponseHeader"], count: [4, "int64"] },
  PutRequest: { key: [1, "bytes"], value: [2, "bytes"] },
  PutResponse: { header: [1, "ResponseHeader"] },
  MemberListRequest: {},
  MemberListResponse: { members: [2, "Member[]"] },
  Member: { ID: [1, "uint64"], name: [2, "string"], clientURLs: [4, "string[]"], isLearner: [5, "bool"] },
  DefragmentRequest: {},
  DefragmentResponse: {},
  CompactionRequest: { revision: [1, "int64"], physical: [2, "bool"] },
  CompactionResponse: {},
  MoveLeaderRequest: { targetID: [1, "uint64"] },
  MoveLeaderResponse: {},
  AlarmRequest: { action: [1, "int32"], memberID: [2, "uint64"], alarm: [3, "int32"] },
  AlarmResponse: {},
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
    dbSizeQuota: string;
  };
  Range: { header: Header; count: string };
  Put: { header: Header };
  Authenticate: { token: string };
  MemberList: { members: { ID: string; name: string; clientURLs: string[]; isLearner: boolean }[] };
  Defragment: object;
  Compaction: object;
  MoveLeader: object;
  Alarm: object;
}
export type Method = keyof Responses;

const PATHS: Record<Method | "Snapshot", string> = {
  Status: "Maintenance/Status",
  Snapshot: "Maintenance/Snapshot",
  Defragment: "Maintenance/Defragment",
  MoveLeader: "Maintenance/MoveLeader",
  Alarm: "Maintenance/Alarm",
  MemberList: "Cluster/MemberList",
  Range: "KV/Range",
  Put: "KV/Put",
  Compaction: "KV/Compact",
  Authenticate: "Auth/Authenticate",
};

export const pathOf = (method: Method | "Snapshot") => `/etcdserverpb.${PATHS[method]}`;

/** Numbers, because a misspelt name encodes as 0, which turns a disarm into a successful listing. */
export const DEACTIVATE = 2;
export const ALARMS: Record<string, number> = { NOSPACE: 1, CORRUPT: 2 };

export function encodeRequest(method: Method, request: object): Uint8Array {
  const type = root.lookupType(`${method}Request`);
  return type.encode(type.fromObject(request)).finish();
}

export function decodeResponse<M extends Method>(method: M, bytes: Uint8Array): Responses[M] {
  const type = root.lookupType(`${method}Response`);
  return type.toObject(type.decode(bytes), { longs: String, defaults: true }) as Responses[M];
}

export const toHexId = (decimal: string) => BigInt(decimal).toString(16);
export const toDecimalId = (hex: string) => BigInt(`0x${hex}`).toString();
