import { readFile } from "node:fs/promises";
import type { ClientRequest } from "node:http";
import type { Socket } from "node:net";

const LOOKS_PER_TIMEOUT = 4;
const MOST_EXTRA_LOOKS = 4 * LOOKS_PER_TIMEOUT;

/**
 * Bytes that the kernel has accepted and the peer has not. On a slow link megabytes wait there, and the process
 * sees nothing move for minutes, so that without this no upload would ever finish there. Only Linux tells.
 */
async function unacknowledgedBytes({ localPort, remotePort, remoteFamily }: Socket): Promise<string | undefined> {
  const table = await readFile(`/proc/net/tcp${remoteFamily === "IPv6" ? "6" : ""}`, "latin1").catch(() => "");
  const hex = (port = 0) => port.toString(16).toUpperCase().padStart(4, "0");
  return new RegExp(`:${hex(localPort)} \\w+:${hex(remotePort)} 01 (\\w+):`).exec(table)?.[1];
}

/**
 * Calls `onStall` when nothing has moved in either direction for `idleMs`. It counts looks, not time, so a paused
 * process does not blame the store. A request that has been creeping forward gets as long again, up to four
 * timeouts, for its last bytes: they sit in buffers along the way, where no progress shows.
 */
export function watchForStall(request: ClientRequest, idleMs: number, onStall: () => void) {
  let last: string | undefined;
  let silentLooks = 0;
  let creepingLooks = 0;
  let answered = false;
  const look = async () => {
    const { socket } = request;
    const queued = socket && !answered ? await unacknowledgedBytes(socket) : "";
    const position = `${socket?.bytesRead} ${socket?.bytesWritten} ${queued}`;
    if (last !== undefined && position !== last) {
      creepingLooks += silentLooks;
      silentLooks = 0;
    }
    last = position;
    const extraLooks = answered ? 0 : Math.min(creepingLooks, MOST_EXTRA_LOOKS);
    if (++silentLooks > LOOKS_PER_TIMEOUT + extraLooks) onStall();
  };
  const timer = setInterval(() => void look(), idleMs / LOOKS_PER_TIMEOUT);
  request.once("response", () => (answered = true));
  request.once("close", () => clearInterval(timer));
}
