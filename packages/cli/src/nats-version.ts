/** Earlier releases can lose whole streams in a crash. */
export const OLDEST_SAFE_NATS = "2.10.23";

export const isSafeNatsVersion = (version: string) =>
  version.localeCompare(OLDEST_SAFE_NATS, "en", { numeric: true }) >= 0;
