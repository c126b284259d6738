import { createHash } from "node:crypto";
import { open, rm } from "node:fs/promises";
import type { RecordedHash, SegmentName } from "@etcdward/contracts";
import type { NodeContext } from "@etcdward/node";
import { inheritOwner, makeFolder, temporaryPath } from "@etcdward/runtime";
import { sealingEncoder } from "@etcdward/snapshot";
import { encodeEnd, encodeHeader } from "../records.ts";

/** How far a timeline has got. */
export type Position = Pick<SegmentName, "timeline" | "last" | "digest" | "untilMs">;

export interface Sealed {
  name: SegmentName;
  path: string;
  size: number;
}

export type SegmentFile = Awaited<ReturnType<typeof openSegmentFile>>;

/**
 * A segment on its way into the spool. It is not flushed, since the disk is often etcd's own: after a power cut its
 * checksum shows whether it is whole, and etcd still has the changes.
 */
export async function openSegmentFile({ config, layout }: NodeContext, level: number, from: Position) {
  const { recipients } = config.encryption;
  makeFolder(layout.spool);
  const path = temporaryPath(layout.spool);
  const checksum = createHash("sha256");
  const totals = { size: 0, changes: 0, parts: 0 };
  const encoder = await sealingEncoder(async (bytes) => {
    checksum.update(bytes);
    totals.size += bytes.length;
    await file.writeFile(bytes);
  }, recipients);
  const file = await open(path, "wx", 0o600);
  inheritOwner(path);
  const { timeline, last: after, digest: afterDigest } = from;
  let ahead: Buffer | undefined = encodeHeader({ version: 1, timeline, after, afterDigest });
  const write = (bytes: Buffer) => {
    const header = ahead;
    ahead = undefined;
    return Promise.all([header && encoder.write(header), encoder.write(bytes)]);
  };
  const close = () => {
    encoder.destroy();
    return file.close();
  };
  return {
    totals,
    openedAt: performance.now(),
    async add(body: Buffer, changes: number) {
      totals.changes += changes;
      totals.parts++;
      if (body.length > 0) await write(body);
    },
    async seal({ last, digest, untilMs }: Position, hash: RecordedHash | undefined): Promise<Sealed> {
      await write(encodeEnd({ last, changes: totals.changes, hash }));
      await encoder.end();
      await close();
      const facts = {
        checksum: checksum.digest("hex").slice(0, 16),
        node: config.node,
        encrypted: recipients.length > 0,
      };
      return { name: { timeline, level, after, last, untilMs, digest, ...facts }, path, size: totals.size };
    },
    discard: () => close().finally(() => rm(path, { force: true })),
  };
}
