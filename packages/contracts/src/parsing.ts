import * as z from "zod";
import { hasReason, OperatorError } from "./errors.ts";

export const Timestamp = z.iso.datetime();
export const Count = z.int().nonnegative();
export const Sha256 = z.string().regex(/^[0-9a-f]{64}$/);
/** etcd's 64-bit ids exceed 2^53, so they are hex text, as etcdctl prints them. */
export const HexId = z.string().regex(/^[0-9a-f]{1,16}$/);
export const Version1 = z.literal(1);

export const iso = (epochMs: number) => new Date(epochMs).toISOString();

const Versioned = z.object({ version: z.number() });

/** Parses JSON from outside. Unknown fields are ignored; an unknown version is refused by name. */
export function parseDocument<T>(schema: z.ZodType<T>, text: string, what: string): T {
  const malformed = (why: string) =>
    new OperatorError(`${what} is malformed: ${why}`, {
      reason: "Malformed",
      remedy: "Find out what wrote or altered it. etcdward does not act on what it cannot read.",
    });
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be anything.
    throw malformed("it is not JSON");
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const found = Versioned.safeParse(json).data?.version;
  if (found !== undefined && parsed.error.issues.some(({ path }) => path.join() === "version")) {
    throw new OperatorError(`${what} has format version ${found}; this release reads version 1`, {
      reason: "UnknownVersion",
      remedy: "Upgrade etcdward to the release that wrote it, or a later one.",
    });
  }
  const [issue] = parsed.error.issues;
  throw malformed(`${issue?.path.join(".") || "the document"}: ${issue?.message}`);
}

/** Undefined where there is no text, or it cannot be read. */
export function tryDocument<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  try {
    return text === undefined ? undefined : parseDocument(schema, text, "");
  } catch {
    return undefined;
  }
}

/** Whether `parseDocument` refused the text, as opposed to a failure to fetch it. */
export const isUnreadable = (error: unknown): error is OperatorError => hasReason(error, "Malformed", "UnknownVersion");
