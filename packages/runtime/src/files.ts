import { randomBytes } from "node:crypto";
import { lchownSync, mkdirSync, statSync } from "node:fs";
import { link, open, readdir, readFile, rename, rm, stat, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, parseDocument } from "@etcdward/contracts";
import type * as z from "zod";

export const TEMPORARY_SUFFIX = ".etcdward-part";

export const temporaryPath = (folder: string) => join(folder, `.${randomBytes(8).toString("hex")}${TEMPORARY_SUFFIX}`);

/** Gives what root has just made to the folder's owner, or one `sudo etcdward save` would lock a non-root agent out. */
export function inheritOwner(path: string) {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(dirname(path));
  try {
    if (uid !== 0) lchownSync(path, uid, gid);
  } catch (error) {
    // A container's root may lack the capability, and then has no other user to lock out.
    if (codeOf(error) !== "EPERM") throw error;
  }
}

export function makeFolder(path: string) {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  makeFolder(dirname(path));
  if (mkdirSync(path, { recursive: true, mode: 0o700 })) inheritOwner(path);
}

/** Resolves to undefined where the file or folder does not exist. */
export async function ifPresent<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

export const exists = async (path: string) => (await ifPresent(stat(path))) !== undefined;

export const namesIn = async (folder: string) => (await ifPresent(readdir(folder))) ?? [];

/** A rename survives power loss only once its folder has been flushed. */
export async function syncFolder(path: string) {
  await using folder = await open(path, "r");
  await folder.sync();
}

/** Gives a finished file its name, atomically and never over another file. */
export async function publishFile(temporary: string, path: string) {
  try {
    await link(temporary, path);
    await rm(temporary);
  } catch (error) {
    // Some file systems have no hard links.
    if (codeOf(error) === "EEXIST" || (await exists(path))) throw error;
    await rename(temporary, path);
  }
  await syncFolder(dirname(path));
}

/** Replaces a 0600 file so that a crash leaves the old content or the new, whole. */
export async function writeDurably(path: string, text: string) {
  const folder = dirname(path);
  makeFolder(folder);
  const temporary = temporaryPath(folder);
  try {
    await using file = await open(temporary, "wx", 0o600);
    inheritOwner(temporary);
    await file.writeFile(text);
    await file.sync();
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await syncFolder(folder);
}

export const writeDocument = (path: string, document: object) => writeDurably(path, `${JSON.stringify(document)}\n`);

export async function readDocument<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const text = await ifPresent(readFile(path, "utf8"));
  return text === undefined ? undefined : parseDocument(schema, text, path);
}

export async function freeBytes(path: string): Promise<number> {
  const { bavail, bsize } = await statfs(path);
  return bavail * bsize;
}

/** Removes the files of a folder that match and were last written more than `ageMs` ago, except the `spare` newest. */
export async function removeOlderThan(folder: string, ageMs: number, suffix = "", spare = 0) {
  const names = (await namesIn(folder)).filter((name) => name.endsWith(suffix));
  const files: { path: string; writtenMs: number }[] = [];
  for (const name of names.length > spare ? names : []) {
    const path = join(folder, name);
    const info = await ifPresent(stat(path));
    if (info?.isFile()) files.push({ path, writtenMs: info.mtimeMs });
  }
  for (const { path, writtenMs } of files.sort((a, b) => b.writtenMs - a.writtenMs).slice(spare)) {
    if (ageMs === 0 || Date.now() - writtenMs > ageMs) await rm(path, { force: true });
  }
}
