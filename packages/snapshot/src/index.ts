export { AgeEncoder } from "./age-encoder.ts";
export { isRecipient, parseIdentities } from "./age-keys.ts";
export { TRAILER_BYTES } from "./trailer.ts";
export { NO_CHECKSUM, type TrailerRule, unpackSnapshot } from "./unpack.ts";
export { type Digests, SnapshotWriter } from "./writer.ts";
export { Lookahead } from "./chunks.ts";
export { readSealed, sealingEncoder } from "./sealed-stream.ts";
