import { accessSync, constants } from "node:fs";

export function isReadable(path: string) {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
