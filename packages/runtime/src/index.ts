export * from "./cloud-event.ts";
export * from "./files.ts";
export * from "./lock.ts";
export type { Log } from "./log.ts";
export * from "./repeating.ts";
export * from "./tracing.ts";
export * from "./waiting.ts";
export * from "./programs.ts";
