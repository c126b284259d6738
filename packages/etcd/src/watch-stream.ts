// Reads the answers to a watch of all keys. A put's KeyValue is kept as it came, since etcd stores those very bytes.
import Long from "long";
import protobuf from "protobufjs/minimal.js";
import { FRAME_HEADER_BYTES, GrpcError } from "./channel.ts";

export interface WatchEvent {
  revision: number;
  deleted: boolean;
  /** The mvccpb.KeyValue of a put, and the bare key of a delete. */
  bytes: Buffer;
  /** In decimal, since it may not fit a number. */
  lease: string | undefined;
}

export interface WatchAnswer {
  /** Whole revisions, in order. */
  events: WatchEvent[];
  /** Set when etcd has discarded what the watch still needed. */
  compactedAt: number | undefined;
}

const RESPONSE = { canceled: 4, compactRevision: 5, cancelReason: 6, events: 11 };
const EVENT = { type: 1, kv: 2 };
const KEY_VALUE = { key: 1, modRevision: 3, lease: 6 };

/** Calls `read` with the number of each field. Where that returns false, the field is skipped. */
function eachField(bytes: Uint8Array, read: (field: number, fields: protobuf.Reader) => unknown) {
  const fields = protobuf.Reader.create(bytes);
  while (fields.pos < fields.len) {
    const tag = fields.uint32();
    if (read(tag >>> 3, fields) === false) fields.skipType(tag & 7);
  }
}

const numberFrom = (fields: protobuf.Reader) => protobuf.util.LongBits.from(fields.int64()).toNumber();
/** Exact, since protocol.ts has given protobufjs its 64-bit numbers. */
const decimalFrom = (fields: protobuf.Reader) => Long.fromValue(fields.int64()).toString();

function decodeEvent(bytes: Uint8Array): WatchEvent {
  const event: WatchEvent = { revision: 0, deleted: false, bytes: Buffer.alloc(0), lease: undefined };
  let key = event.bytes;
  eachField(bytes, (field, fields) => {
    if (field === EVENT.type) return void (event.deleted = fields.uint32() === 1);
    return field === EVENT.kv && (event.bytes = fields.bytes() as Buffer);
  });
  eachField(event.bytes, (field, fields) => {
    if (field === KEY_VALUE.key) return (key = fields.bytes() as Buffer);
    if (field === KEY_VALUE.modRevision) return (event.revision = numberFrom(fields));
    return field === KEY_VALUE.lease && (event.lease = decimalFrom(fields));
  });
  if (event.deleted) event.bytes = key;
  return event;
}

/** The id of the lease that a put's KeyValue names. */
export function leaseOf(keyValue: Buffer): string | undefined {
  let lease: string | undefined;
  eachField(keyValue, (field, fields) => field === KEY_VALUE.lease && (lease = decimalFrom(fields)));
  return lease;
}

function decodeAnswer(message: Buffer): WatchAnswer {
  const answer: WatchAnswer = { events: [], compactedAt: undefined };
  let [isCanceled, reason] = [false, ""];
  eachField(message, (field, fields) => {
    if (field === RESPONSE.events) return answer.events.push(decodeEvent(fields.bytes()));
    if (field === RESPONSE.compactRevision) return (answer.compactedAt = numberFrom(fields));
    if (field === RESPONSE.canceled) return void (isCanceled = fields.bool());
    return field === RESPONSE.cancelReason && (reason = fields.string());
  });
  // etcd leaves the stream open after either.
  if (isCanceled && !answer.compactedAt) throw new GrpcError(1, reason || "it cancelled the watch");
  return answer;
}

/** Chunks may be cut anywhere. While catching up, one answer holds 1,000 revisions, whatever their size. */
export class WatchStreamParser {
  #chunks: Buffer[] = [];
  #heldBytes = 0;
  #neededBytes = FRAME_HEADER_BYTES;

  parse(chunk: Buffer): WatchAnswer[] {
    this.#chunks.push(chunk);
    if ((this.#heldBytes += chunk.length) < this.#neededBytes) return [];
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    const answers: WatchAnswer[] = [];
    for (;;) {
      this.#neededBytes = FRAME_HEADER_BYTES + (rest.length >= FRAME_HEADER_BYTES ? rest.readUInt32BE(1) : 0);
      if (rest.length < this.#neededBytes) break;
      if (rest[0] !== 0) throw new Error("it sent a compressed or malformed gRPC message");
      answers.push(decodeAnswer(rest.subarray(FRAME_HEADER_BYTES, this.#neededBytes)));
      rest = rest.subarray(this.#neededBytes);
    }
    [this.#chunks, this.#heldBytes] = [rest.length > 0 ? [rest] : [], rest.length];
    return answers;
  }
}
