import * as z from "zod";

/** How a failure is shown in JSON output, events and replies. Programs branch on `reason`, never on wording. */
export const Failure = z.object({ reason: z.string(), message: z.string(), remedy: z.string() });
export type Failure = z.infer<typeof Failure>;

interface Details {
  reason: string;
  remedy: string;
  /** True when trying again may help without anybody changing anything. */
  retryable?: boolean;
  cause?: unknown;
}

/** A failure that an operator can act on. It is shown as its message and remedy, never as a stack trace. */
export class OperatorError extends Error {
  readonly reason: string;
  readonly remedy: string;
  readonly retryable: boolean;

  constructor(message: string, { reason, remedy, retryable = false, cause }: Details) {
    super(message, { cause });
    this.reason = reason;
    this.remedy = remedy;
    this.retryable = retryable;
  }
}

export const usageError = (message: string, remedy: string) =>
  new OperatorError(message, { reason: "InvalidUsage", remedy });

export const configError = (message: string, remedy: string) =>
  new OperatorError(message, { reason: "InvalidConfig", remedy });

export function messageOf(error: unknown): string {
  // A connection tried on several addresses fails with an AggregateError whose own message is empty.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or library error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export const hasReason = (error: unknown, ...reasons: string[]): error is OperatorError =>
  error instanceof OperatorError && reasons.includes(error.reason);

const DISK_FULL = { reason: "DiskFull", remedy: "Free space on that file system, or move stateDir or snapshot.dir." };
const NO_ACCESS = {
  reason: "PermissionDenied",
  remedy: "Run as a user who may write there, or choose another stateDir or snapshot.dir.",
};
const BAD_PATH = { reason: "BadPath", remedy: "Check that stateDir and snapshot.dir name usable folders." };
const FILE_FAULTS: Record<string, Details> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: DISK_FULL,
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  EROFS: NO_ACCESS,
  ENOENT: BAD_PATH,
  ENOTDIR: BAD_PATH,
  EEXIST: BAD_PATH,
  EISDIR: BAD_PATH,
  ENAMETOOLONG: BAD_PATH,
  ELOOP: BAD_PATH,
};
const UNEXPECTED = {
  reason: "Internal",
  remedy: "Try again. If it recurs, report it with the output of a run with --log-level debug.",
};

export function toOperatorError(error: unknown): OperatorError {
  if (error instanceof OperatorError) return error;
  return new OperatorError(messageOf(error), { ...(FILE_FAULTS[codeOf(error) ?? ""] ?? UNEXPECTED), cause: error });
}

export function toFailure(error: unknown): Failure {
  const { reason, message, remedy } = toOperatorError(error);
  return { reason, message, remedy };
}
