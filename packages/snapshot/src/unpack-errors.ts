// Why a file cannot be unpacked, in words for whoever is about to restore it.
import { OperatorError } from "@etcdward/contracts";

export const damaged = (problem: string, cause?: unknown) =>
  new OperatorError(`the snapshot is damaged: ${problem}`, {
    reason: "Damaged",
    remedy: "Use another copy of this snapshot, or an older snapshot. If you copied the file here, copy it again.",
    cause,
  });

export const cutShort = (format: string) => damaged(`its ${format} data ends early`);

export const notASnapshot = (
  problem: string,
  remedy = "Name a full etcd snapshot: plain, as zstd, gzip or zlib, or in a zip or tar archive, with or without age encryption. Unpack any other format first.",
) => new OperatorError(`the file is not an etcd snapshot: ${problem}`, { reason: "NotASnapshot", remedy });

export const noDatabaseIn = (format: string, files: number) =>
  notASnapshot(`it is a ${format} archive of ${files} files, and none is a plain etcd database`);

export const severalDatabasesIn = (format: string, names: readonly string[]) =>
  notASnapshot(
    `it is a ${format} archive with several databases, such as ${names
      .slice(0, 2)
      .map((name) => JSON.stringify(name.slice(0, 100)))
      .join(" and ")}`,
    "Unpack the one that you want, and give its path.",
  );

export const MAX_ARCHIVE_ENTRIES = 10_000;

export const tooManyEntries = (format: string) =>
  tooLarge(`is in a ${format} archive of more than ${MAX_ARCHIVE_ENTRIES} files`, "Unpack it, and give its path.");

export const tooLarge = (problem: string, remedy: string) =>
  new OperatorError(`the snapshot ${problem}`, { reason: "TooLarge", remedy });
