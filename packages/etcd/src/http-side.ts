// etcd's HTTP side: its probes, and the metrics that Status lacks.
import { addAbortListener } from "node:events";
import http, { type ClientRequest } from "node:http";
import type { Config } from "@etcdward/config";
import { codeOf } from "@etcdward/contracts";
import { Scope } from "@etcdward/runtime";
import { dial, originOf } from "./dial.ts";

const MAX_BODY_BYTES = 4 * 1024 * 1024;
/** An address that lacks a path, or serves only gRPC as under k3s, is asked again this rarely. */
const ASK_AGAIN_MS = 60_000;

interface Answer {
  status: number;
  body: string;
}

/** On plain events: a request's `signal` option and iterating its body each set up a watch on the stream's end. */
async function answerTo(request: ClientRequest, signal: AbortSignal): Promise<Answer> {
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();
  request.on("error", reject).on("response", (response) => {
    const answer = { status: response.statusCode ?? 0, body: "" };
    response.setEncoding("latin1").on("error", reject);
    response.on("end", () => resolve(answer));
    response.on("data", (text: string) => {
      if ((answer.body += text).length <= MAX_BODY_BYTES) return;
      resolve(answer);
      request.destroy();
    });
  });
  using _ = addAbortListener(signal, () => {
    reject(signal.reason);
    request.destroy();
  });
  return await promise;
}

export class HttpSide implements Disposable {
  readonly #base: string;
  readonly #agent: http.Agent;
  readonly #lackingSince = new Map<string, number>();

  constructor(settings: Config["etcd"]) {
    const endpoint = settings.httpUrl ?? settings.endpoint;
    // The agent sees a plain connection, whatever lies below it.
    this.#base = originOf(endpoint).replace(/^https/i, "http");
    this.#agent = new http.Agent({ keepAlive: true });
    this.#agent.createConnection = () => dial(settings, endpoint, "http/1.1");
  }

  /** Undefined when etcd gave no verdict in time, or has no such probe. */
  async probe(path: string, signal: AbortSignal, timeoutMs: number): Promise<boolean | undefined> {
    const answer = await this.#get(path, signal, timeoutMs);
    return answer && answer.status === 200;
  }

  async quota(signal: AbortSignal, timeoutMs: number): Promise<number | undefined> {
    const value = Number(
      /^etcd_server_quota_backend_bytes (\S+)$/m.exec(
        (await this.#get("/metrics", signal, timeoutMs))?.body ?? "",
      )?.[1],
    );
    return value > 0 ? value : undefined;
  }

  /** The ids of the members that this one is connected to. */
  async activePeers(signal: AbortSignal, timeoutMs: number): Promise<string[] | undefined> {
    const answer = await this.#get("/metrics", signal, timeoutMs);
    if (!answer?.body.includes("etcd_server_")) return undefined;
    const connected = /^etcd_network_active_peers\{.*\bRemote="([0-9a-f]{1,16})".*\} [1-9]/gm;
    return Array.from(answer.body.matchAll(connected), ([, id = ""]) => id);
  }

  async #get(path: string, signal: AbortSignal, timeoutMs: number): Promise<Answer | undefined> {
    if (performance.now() - (this.#lackingSince.get(path) ?? -Infinity) < ASK_AGAIN_MS) return undefined;
    using scope = new Scope(signal, timeoutMs);
    try {
      const answer = await answerTo(http.get(new URL(path, this.#base), { agent: this.#agent }), scope.signal);
      if (answer.status === 200 || answer.status === 503) return answer;
    } catch (error) {
      // A member that is down or busy says nothing about what it offers.
      if (scope.signal.aborted || /^(ECONNREFUSED|ENOENT)$/.test(codeOf(error) ?? "")) return undefined;
    }
    this.#lackingSince.set(path, performance.now());
    return undefined;
  }

  [Symbol.dispose]() {
    this.#agent.destroy();
  }
}
