export { describeSnapshotFile, isRestorableName, type Program } from "./snapshot-file.ts";
