export type { Config } from "./complete.ts";
export { checkSecrets, effectiveSettings } from "./effective.ts";
export { type Loaded, loadConfig, mergeLayers } from "./load.ts";
export {
  addressOfDestination,
  type AzureSettings,
  type DestinationSettings,
  type DirectorySettings,
  locationOfDestination,
  type S3Settings,
} from "./destinations.ts";
export { DESTINATION_KEYS, KEYS, RECEIVER_KEYS, type Secret, settingOf, variableOf } from "./settings.ts";
export { type Layer, nearest, readSmallFile } from "./sources.ts";
export { readTlsFiles } from "./tls-files.ts";
export { hasScheme, withoutCredentials, withScheme } from "./values.ts";
export { adviseOn } from "./advice.ts";
export { retentionCounts, retentionRules, scheduleOf } from "./rules.ts";
export { isSecureEndpoint, socketOfEndpoint } from "./endpoints.ts";
