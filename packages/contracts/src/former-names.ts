// Names that a release exported, and that programs may still import.
export { UploadState as Delivery } from "./agent-state.ts";
export { type EventPayload as Happening, payloadOf as happeningOf } from "./events.ts";
export { DefragRequest as Wish, DefragRequestChange as WishRequest } from "./maintenance.ts";
