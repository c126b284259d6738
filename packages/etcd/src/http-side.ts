// etcd's HTTP side: its probes, and the one metric that Status lacks before 3.6.
import { addAbortListener } from "node:events";
import http, { type ClientRequest } from "node:http";
import https from "node:https";
import { checkServerIdentity } from "node:tls";
import { type Config, readTlsFiles } from "@etcdward/config";
import { Scope } from "@etcdward/runtime";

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
  readonly #settings: Config["etcd"];
  readonly #base: string;
  readonly #agent: http.Agent;
  readonly #lackingSince = new Map<string, number>();

  constructor(settings: Config["etcd"]) {
    this.#settings = settings;
    this.#base = settings.httpUrl ?? settings.endpoint;
    this.#agent = new (this.#base.startsWith("https:") ? https : http).Agent({ keepAlive: true });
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

  async #get(path: string, signal: AbortSignal, timeoutMs: number): Promise<Answer | undefined> {
    if (performance.now() - (this.#lackingSince.get(path) ?? -Infinity) < ASK_AGAIN_MS) return undefined;
    using scope = new Scope(signal, timeoutMs);
    const { serverName } = this.#settings;
    try {
      const options = { agent: this.#agent };
      const request = this.#base.startsWith("https:")
        ? https.get(new URL(path, this.#base), {
            ...options,
            ...readTlsFiles("etcd", this.#settings),
            checkServerIdentity: (host, certificate) => checkServerIdentity(serverName ?? host, certificate),
          })
        : http.get(new URL(path, this.#base), options);
      const answer = await answerTo(request, scope.signal);
      if (answer.status === 200 || answer.status === 503) return answer;
    } catch (error) {
      // A member that is down or busy says nothing about what it offers.
      if (scope.signal.aborted || (error as NodeJS.ErrnoException).code === "ECONNREFUSED") return undefined;
    }
    this.#lackingSince.set(path, performance.now());
    return undefined;
  }

  [Symbol.dispose]() {
    this.#agent.destroy();
  }
}
