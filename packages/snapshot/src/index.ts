export { TRAILER_BYTES } from "./trailer.ts";
export { type Digests, SnapshotWriter } from "./writer.ts";
