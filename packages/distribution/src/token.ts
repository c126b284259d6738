import { hash } from "node:crypto";
import { readSmallFile } from "@etcdward/config";
import { configError } from "@etcdward/contracts";

/** As k3s forms it: of the password alone, so that a token's long and short forms agree. */
export function tokenHashOf(token: string): string {
  const password = token.startsWith("K10") ? token.replace(/^K10(?:[^:]*::)?[^:]*:/, "") : token;
  return hash("sha256", password).slice(0, 12);
}

export function readTokenHash(file: string): string {
  const token = readSmallFile(file, "the server token").trim();
  if (!token || token.includes("\n"))
    throw configError(`${file} does not hold a server token`, "Give a file with the token on its only line.");
  return tokenHashOf(token);
}
