import { chmod, copyFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { usageError } from "@etcdward/contracts";
import { exists, publishFile, syncFolder } from "@etcdward/runtime";

export async function requireNewFile(given: string): Promise<string> {
  const file = resolve(given);
  if (given === "-")
    throw usageError(
      "it cannot write to standard output, since a snapshot is known to be whole only at its end",
      "Give a file name.",
    );
  if (await exists(file))
    throw usageError(`${file} already exists, and etcdward never overwrites it`, "Give the name of a new file.");
  if (!(await exists(dirname(file))))
    throw usageError(`the folder ${dirname(file)} does not exist`, "Create it first.");
  return file;
}

/** Gives a verified snapshot its lasting name. A plain local source was checked where it lies, and stays there. */
export async function keepPlainFile(path: string, workspace: string, file: string) {
  const plain = dirname(path) === workspace ? path : join(workspace, "copy");
  if (plain !== path) await copyFile(path, plain);
  await chmod(plain, 0o600);
  await syncFolder(plain);
  await publishFile(plain, file);
}
