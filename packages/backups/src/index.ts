export { askEach } from "./asking.ts";
export { changeSnapshots } from "./change.ts";
export { copySnapshots } from "./copy.ts";
export { reportOnBackups } from "./history/report.ts";
export { latestOf, listStorage, listUrl, toList } from "./list.ts";
export { catchUpAfter, newestManifest, ownPlaces, pruneOwnDisk, spreadOwnPins } from "./own-disk.ts";
export { type Disks, type Places, readPlaces, toView, type View } from "./places.ts";
export { adopt, prune, type Pruned, pruneDestinations, type PruneHooks } from "./prune.ts";
export { isKnownBad, meansLatest, References } from "./references.ts";
export {
  historyOf,
  noteDamage,
  noteReading,
  obtain,
  type Obtaining,
  type Source,
  sourceIn,
  sourceOnDisk,
  storeProof,
  subjectOf,
} from "./source.ts";
export { History, layoutOf, pinOf } from "@etcdward/node";
export { findBackups, findSeriesElsewhere } from "./find-backups.ts";
export { type ChangeLog, readChangeLog, readChangeLogIfAny } from "./change-log.ts";
