import { formatSize, OperatorError } from "@etcdward/contracts";
import { freeBytes } from "@etcdward/runtime";

/** Refuses work that could take the folder's file system below the reserve. It is often etcd's own disk. */
export async function requireSpace(folder: string, purpose: string, workBytes: number, reserveBytes: number) {
  const free = await freeBytes(folder);
  const needed = workBytes + reserveBytes;
  if (free >= needed) return;
  throw new OperatorError(
    `not enough disk space in ${folder}: ${purpose} needs ${needed} bytes (${formatSize(workBytes)} and a reserve of ${formatSize(reserveBytes)}), and ${formatSize(free)} is free`,
    {
      reason: "DiskFull",
      remedy: `Free ${formatSize(needed - free)} there.${reserveBytes > 0 ? " Lowering retention.local keeps fewer snapshots on disk, and snapshot.diskReserve sets the reserve." : ""}`,
    },
  );
}
