import { isVersionAtLeast } from "@etcdward/policy";

/** Earlier releases can lose whole streams in a crash. */
export const OLDEST_SAFE_NATS = "2.10.23";

export const isSafeNatsVersion = (version: string) => isVersionAtLeast(version, OLDEST_SAFE_NATS);
