import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, resolve } from "node:path";

/** The path of an executable, given as a path or as a name on PATH. */
export function findProgram(name: string): string | undefined {
  const folders = name.includes("/") ? ["."] : (process.env["PATH"] ?? "").split(delimiter).filter(Boolean);
  return folders
    .map((folder) => resolve(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

/** The watcher reads our end of a pipe, which closes however we die, and then ends the program that took the shell's pid. */
const TETHER =
  'exec 3<&0 </dev/null; (trap "" INT TERM; read -r _ <&3; kill -TERM $$; kill -CONT $$) >/dev/null 2>&1 & exec "$@" 3<&-';

/** Starts a program that cannot outlive this process, even after a SIGKILL. Its own process group keeps Ctrl-C for us. */
export function spawnTethered(program: string, args: string[], env: NodeJS.ProcessEnv = process.env, cwd?: string) {
  return spawn("/bin/sh", ["-c", TETHER, "sh", program, ...args], { env, cwd, detached: true });
}

export async function freeLoopbackPort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
