export * from "./catalog.ts";
export * from "./lineage.ts";
export * from "./reconciliation.ts";
export * from "./schedule.ts";
export * from "./soundness.ts";
export * from "./upload-retry.ts";
