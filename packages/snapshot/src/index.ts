export { AgeEncoder } from "./age-encoder.ts";
export { isRecipient, parseIdentities } from "./age-keys.ts";
export { TRAILER_BYTES } from "./trailer.ts";
export { unpackSnapshot } from "./unpack.ts";
export { type Digests, SnapshotWriter } from "./writer.ts";
