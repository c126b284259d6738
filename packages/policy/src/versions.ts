/** Compares number by number, so that 3.5.10 is later than 3.5.9. */
export const isVersionAtLeast = (version: string, oldest: string) =>
  version.localeCompare(oldest, "en", { numeric: true }) >= 0;
