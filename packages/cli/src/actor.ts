import { hostname, userInfo } from "node:os";

/** Who is running the command, for tombstones and pins. A container's user may have no name. */
export function actor(): string {
  try {
    return `${process.env["SUDO_USER"] ?? userInfo().username}@${hostname()}`.slice(0, 400);
  } catch {
    return `${process.getuid?.()}@${hostname()}`;
  }
}
