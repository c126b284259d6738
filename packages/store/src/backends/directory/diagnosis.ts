import type { DirectorySettings } from "@etcdward/config";
import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";

/** A directory that a URL names has no settings to change. */
const isConfigured = ({ section }: DirectorySettings) => section.startsWith("destinations.");
const sourceOf = (settings: DirectorySettings) =>
  isConfigured(settings) ? `${settings.section}.path` : settings.section;

export const notADirectory = (settings: DirectorySettings) =>
  new OperatorError("it is not a directory", { reason: "StoreRefused", remedy: `Correct ${sourceOf(settings)}.` });

export const missingDirectory = (settings: DirectorySettings) =>
  new OperatorError("the directory does not exist, and is never created", {
    reason: "StoreUnreachable",
    remedy: `Mount the share${isConfigured(settings) ? " or create the directory" : ""}, or correct ${sourceOf(settings)}.`,
    retryable: true,
  });

/** Sorts a failure into "needs a person" and "may pass", and names the directory, the cause and the remedy. */
export function diagnose(error: unknown, settings: DirectorySettings, doing: string): OperatorError {
  const { path, section } = settings;
  const fail = (reason: string, remedy: string, retryable = false) =>
    new OperatorError(`cannot ${doing} in directory ${path} (${section}): ${messageOf(error)}`, {
      reason,
      remedy,
      retryable,
      cause: error,
    });
  if (error instanceof OperatorError) return fail(error.reason, error.remedy, error.retryable);
  switch (codeOf(error) ?? "") {
    case "EACCES":
    case "EPERM":
      return fail("AccessDenied", `Let this user read and write ${path} and what is in it.`);
    case "EROFS":
      return fail("AccessDenied", `Mount ${path} for writing. A systemd unit needs it in ReadWritePaths.`);
    case "ENOSPC":
    case "EDQUOT":
    case "EFBIG":
      return fail("StoreFull", `Free space in ${path}, or keep fewer snapshots there with ${section}.retention.`);
    case "EISDIR":
    case "ENOTDIR":
    case "ELOOP":
    case "ENAMETOOLONG":
      return fail("StoreRefused", `Check that its file system takes this name, and that nothing else there has it.`);
    default:
      return fail("StoreUnavailable", `Check the disk or the share behind ${sourceOf(settings)}.`, true);
  }
}
