export { adoptInDestination } from "./adoption.ts";
export { type Checked, Destination } from "./destination.ts";
export { downloadObject } from "./download.ts";
export {
  clusterTag,
  listHistoryFiles,
  packHistory,
  readHistoryFile,
  removeHistoryFile,
  type StoredHistoryFile,
  writeHistoryFile,
} from "./history.ts";
export { applyNote, pinFactsOf, proofFactsOf, readPin, removePin, type SidecarPlace } from "./notes.ts";
export type { ObjectInfo, ObjectStore } from "./object-store.ts";
export { pinSnapshot, unpinSnapshot } from "./pins.ts";
export { expireSidecars, pruneDestination } from "./pruning.ts";
export { lookUpCopy } from "./read-copy.ts";
export { removeSnapshot } from "./removal.ts";
export { type Listing, listFolder, type Scan, scanFolder, scanTree } from "./scan.ts";
export { isWithdrawn, withdrawTombstone } from "./tombstones.ts";
export { localDamage, uploadSnapshot } from "./upload.ts";
export { isOutage, reportOn, resultIn, type Verdict, verdictOfError } from "./verdicts.ts";
export * from "./change-log.ts";
