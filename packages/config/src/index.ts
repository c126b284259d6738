export type { Config } from "./complete.ts";
export { checkSecrets, effectiveSettings } from "./effective.ts";
export { type Loaded, loadConfig, mergeLayers } from "./load.ts";
export { KEYS, type Secret, variableOf } from "./settings.ts";
export { type Layer, nearest, readSmallFile } from "./sources.ts";
export { readTlsFiles } from "./tls-files.ts";
export { hasScheme, withoutCredentials } from "./values.ts";
export { adviseOn } from "./advice.ts";
export { retentionCounts, retentionRules, scheduleOf } from "./rules.ts";
