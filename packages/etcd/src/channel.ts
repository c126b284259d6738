// gRPC over node:http2, to one member, with no retries. General clients re-send a Defragment to other members,
// and copy the snapshot stream several times over.
import type { X509Certificate } from "node:crypto";
import { addAbortListener, once } from "node:events";
import { type ClientHttp2Session, connect, constants, type IncomingHttpHeaders } from "node:http2";
import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import type { Config } from "@etcdward/config";
import { dial, originOf } from "./dial.ts";

/** With HTTP/2's default of 64 KiB, etcd spends most of a snapshot waiting for window updates. */
const WINDOW_BYTES = 4 * 1024 * 1024;
export const FRAME_HEADER_BYTES = 5;

/** An answer from etcd itself, as opposed to a broken connection. */
export class GrpcError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Gets the response body as it arrives. A returned promise pauses the stream until it settles. */
export type Receiver = (chunk: Buffer) => Promise<void> | undefined;

function frame(message: Uint8Array): Buffer {
  const framed = Buffer.alloc(FRAME_HEADER_BYTES + message.length);
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, FRAME_HEADER_BYTES);
  return framed;
}

function outcomeOf(headers: IncomingHttpHeaders): Error | undefined {
  const status = headers["grpc-status"];
  if (status === "0") return undefined;
  if (status !== undefined) {
    const message = String(headers["grpc-message"] ?? "");
    return new GrpcError(
      Number(status),
      message.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    );
  }
  const http = Number(headers[":status"] ?? 200);
  return new Error(
    http === 200 ? "the connection closed before the answer was complete" : `it answered HTTP ${http}, not gRPC`,
  );
}

export class Channel {
  /** What the server presented on the last connection. */
  certificate: X509Certificate | undefined;
  readonly #settings: Config["etcd"];
  #session: Promise<ClientHttp2Session> | undefined;
  #opened: ClientHttp2Session | undefined;

  constructor(settings: Config["etcd"]) {
    this.#settings = settings;
  }

  async #connect(): Promise<ClientHttp2Session> {
    const { endpoint } = this.#settings;
    const session = connect(originOf(endpoint), {
      createConnection: () => dial(this.#settings, endpoint, "h2"),
      settings: { initialWindowSize: WINDOW_BYTES },
    });
    this.#opened = session;
    const forget = () => {
      if (this.#opened === session) this.#opened = this.#session = undefined;
    };
    // Each open stream gets the session's error too, and reports it.
    session.on("error", forget).on("goaway", forget).on("close", forget);
    const closed = once(session, "close").then(() => Promise.reject(new Error("the connection closed at once")));
    const [, socket] = (await Promise.race([once(session, "connect"), closed])) as [unknown, Socket];
    if (socket instanceof TLSSocket) this.certificate = socket.getPeerX509Certificate();
    session.setLocalWindowSize(WINDOW_BYTES);
    // Notices a vanished host during a call that has no deadline.
    socket.setKeepAlive(true, 15_000);
    return session;
  }

  /** Sends one request, once. However this ends, the stream is closed: an open one can freeze the member. */
  async call(path: string, request: Uint8Array, token: string | undefined, signal: AbortSignal, receive: Receiver) {
    const done = Promise.withResolvers<void>();
    using _ = addAbortListener(signal, () => done.reject(signal.reason));
    this.#session ??= this.#connect().catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
    const session = await Promise.race([this.#session, done.promise as Promise<never>]);
    const stream = session.request({
      ":method": "POST",
      ":path": path,
      "content-type": "application/grpc",
      te: "trailers",
      ...(token && { token }),
      // Without it, a member that is cut off from the others keeps a watch open, and silent.
      ...(path.endsWith("/Watch") && { hasleader: "true" }),
    });
    const headers: IncomingHttpHeaders = {};
    let receiving: Promise<void> | undefined;
    stream.on("response", (first) => Object.assign(headers, first));
    stream.on("trailers", (last: IncomingHttpHeaders) => Object.assign(headers, last));
    stream.on("data", (chunk: Buffer) => {
      if (Number(headers[":status"]) !== 200) return;
      try {
        receiving = receive(chunk)?.then(() => void stream.resume(), done.reject);
        if (receiving) stream.pause();
      } catch (error) {
        done.reject(error);
        stream.pause();
      }
    });
    stream.on("error", done.reject);
    stream.on("close", () => {
      const error = outcomeOf(headers);
      if (error) done.reject(error);
      else done.resolve(receiving);
    });
    stream.end(frame(request));
    try {
      await done.promise;
    } finally {
      stream.removeAllListeners("data");
      if (!stream.closed) stream.close(constants.NGHTTP2_CANCEL);
      stream.destroy();
    }
  }

  /** Ends every call on the connection. The next call opens a new one. */
  close() {
    this.#opened?.destroy();
    this.#opened = this.#session = undefined;
  }
}
