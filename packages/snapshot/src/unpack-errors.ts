// Why a file cannot be unpacked, in words for whoever is about to restore it.
import { OperatorError } from "@etcdward/contracts";

export const damaged = (problem: string, cause?: unknown) =>
  new OperatorError(`the snapshot is damaged: ${problem}`, {
    reason: "Damaged",
    remedy: "Use another copy of this snapshot, or an older snapshot. If you copied the file here, copy it again.",
    cause,
  });

export const cutShort = (format: string) => damaged(`its ${format} data ends early`);

export const notASnapshot = (problem: string) =>
  new OperatorError(`the file is not an etcd snapshot: ${problem}`, {
    reason: "NotASnapshot",
    remedy:
      "Name a full etcd snapshot: plain or as zstd, zip, gzip or zlib, with or without age encryption. Unpack any other format first.",
  });

export const tooLarge = (problem: string, remedy: string) =>
  new OperatorError(`the snapshot ${problem}`, { reason: "TooLarge", remedy });
