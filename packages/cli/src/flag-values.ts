// Checks what was typed, and refuses it as bad usage.
import { parseDuration, usageError } from "@etcdward/contracts";
import { parseMoment } from "@etcdward/policy";

interface Checker<T> {
  safeParse(value: unknown): { data?: T; error?: { issues: { message: string }[] } };
}

/** Checks a flag's or an argument's value against a schema of the contracts. */
export function checked<T>(what: string, value: string, schema: Checker<T>): T {
  const { data, error } = schema.safeParse(value);
  if (data !== undefined) return data;
  throw usageError(
    `${what} ${JSON.stringify(value.slice(0, 100))} ${error?.issues[0]?.message}`,
    "Correct it and run the command again.",
  );
}

export function durationFlag(flag: string, value: string | undefined): number | undefined {
  const ms = value === undefined ? undefined : parseDuration(value);
  if (value === undefined || ms) return ms;
  throw usageError(
    `${flag} ${JSON.stringify(value.slice(0, 100))} is not a duration above zero`,
    "Write it with a unit, as in 90s, 1h30m or 30d.",
  );
}

export function momentFlag(flag: string, value: string | undefined, timezone: string): number | undefined {
  const atMs = value === undefined ? undefined : parseMoment(value.trim(), timezone, Date.now());
  if (value === undefined || atMs !== undefined) return atMs;
  throw usageError(
    `${flag} ${JSON.stringify(value.slice(0, 100))} is not a time`,
    "Write how long ago, as in 90m or 7d, or a date, as in 2026-12-26 or 2026-12-26T14:06:00Z.",
  );
}
