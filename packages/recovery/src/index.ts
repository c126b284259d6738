export { buildDataDir, buildPlaceFor, type Membership, moveIntoPlace, requireEmpty, requireFit } from "./data-dir.ts";
export { drillSnapshot } from "./drill.ts";
export { isDamage, openSnapshot, type Source } from "./opening.ts";
export { findTool } from "./programs.ts";
export { openWorkspace, sweepWorkspaces } from "./workspace.ts";
