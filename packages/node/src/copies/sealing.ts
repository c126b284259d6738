// A file that was saved before encryption was set up must not leave the node as it is.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rm } from "node:fs/promises";
import type { Manifest } from "@etcdward/contracts";
import { inheritOwner, lock, publishFile, temporaryPath } from "@etcdward/runtime";
import { AgeEncoder } from "@etcdward/snapshot";
import { applyNote, localDamage } from "@etcdward/store";
import { announce } from "../save/announce.ts";
import { requireSpace } from "../state/disk-space.ts";
import type { NodeContext } from "../context.ts";
import { openStaging } from "../state/staging.ts";
import { recipientsOf } from "./recipients.ts";
import { firstUploadState } from "./upload-state.ts";

export const mustBeSealed = ({ config }: NodeContext, manifest: Manifest) =>
  config.encryption.recipients.length > 0 && !manifest.encrypted;

async function encryptFile(from: string, to: string, recipients: string[], signal: AbortSignal) {
  const age = await AgeEncoder.to(recipients);
  const [read, written] = [createHash("sha256"), createHash("sha256")];
  await using file = await open(to, "wx", 0o600);
  inheritOwner(to);
  const append = (bytes: Buffer) => (written.update(bytes), file.appendFile(bytes));
  for await (const chunk of createReadStream(from, { highWaterMark: 1024 * 1024, signal }) as AsyncIterable<Buffer>) {
    read.update(chunk);
    await append(age.update(chunk));
  }
  await append(age.finish());
  await file.sync();
  return { plainSha256: read.digest("hex"), sha256: written.digest("hex"), size: (await file.stat()).size };
}

/**
 * Writes an encrypted twin, `NAME.age`, beside a plain snapshot, and returns its manifest. The two share a restore
 * point, so retention treats them as one. It is safe to repeat.
 */
export async function sealSnapshot(context: NodeContext, plain: Manifest, signal: AbortSignal): Promise<Manifest> {
  const { config, layout, disk } = context;
  const name = `${plain.name}.age`;
  using _ = await lock(layout.locks.member, signal);
  const known = (await disk.has(name)) && (await disk.readManifest(name));
  if (known) return known;

  await requireSpace(layout.snapshots, `encrypting ${plain.name}`, plain.size, config.snapshot.diskReserve);
  await using staging = await openStaging(layout);
  const temporary = temporaryPath(staging.folder);
  try {
    const path = disk.pathOf(plain.name);
    const { plainSha256, ...stored } = await encryptFile(path, temporary, config.encryption.recipients, signal);
    if (plainSha256 !== plain.sha256) throw localDamage(path);
    const manifest: Manifest = { ...plain, ...stored, name, encrypted: true, ...recipientsOf(config) };
    await disk.writeSidecar(name, "manifest", manifest);
    await disk.writeUploadState(name, firstUploadState(manifest));
    await applyNote(disk, { snapshot: name, pin: (await disk.readPin(plain.name)).pin }, signal);
    await publishFile(temporary, disk.pathOf(name));
    await announce(context, manifest);
    return manifest;
  } finally {
    await rm(temporary, { force: true });
  }
}
