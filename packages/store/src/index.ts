export { Bucket } from "./bucket.ts";
export { Folder } from "./folder.ts";
export { removeSnapshot } from "./removal.ts";
export { type Survey, surveyFolder, surveyTree } from "./survey.ts";
export { uploadSnapshot } from "./upload.ts";
export { changeSnapshots, type Places } from "./changes.ts";
export { tryPermissions } from "./permissions.ts";
export { expireSidecars, pruneBucket } from "./pruning.ts";
export { downloadObject } from "./download.ts";
