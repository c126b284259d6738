import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { hasScheme, type Secret } from "@etcdward/config";
import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";
import type { Log } from "@etcdward/runtime";

const TIMEOUT_MS = 5000;

/** Tells an outside monitor that a snapshot was stored, so that it can notice when that stops. */
export class Heartbeat {
  readonly #url: Secret | undefined;
  readonly #log: Log;
  readonly #underWay = new Set<Promise<void>>();

  constructor(url: Secret | undefined, log: Log) {
    this.#url = url;
    this.#log = log;
  }

  /** Returns at once: a slow or dead monitor never delays or fails a backup. */
  beat() {
    if (!this.#url) return;
    const fetching = fetchOnce(this.#url)
      // Only the code: the URL is a secret, and some messages quote it.
      .catch((error: unknown) => {
        const why = error instanceof OperatorError ? messageOf(error) : (codeOf(error) ?? "it failed");
        this.#log.warn({ reason: "HeartbeatFailed", tell: true }, `cannot fetch snapshot.heartbeatUrl: ${why}`);
      })
      .finally(() => this.#underWay.delete(fetching));
    this.#underWay.add(fetching);
  }

  async settled() {
    await Promise.all(this.#underWay);
  }
}

async function fetchOnce(secret: Secret) {
  const url = new URL(hasScheme(secret()) ? secret() : `https://${secret()}`);
  const client = url.protocol === "https:" ? https : http;
  const request = client.get(url, {
    agent: new client.Agent({ proxyEnv: process.env }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  request.on("error", () => {}).destroy();
  const { statusCode = 0 } = response;
  if (statusCode >= 300)
    throw new OperatorError(`it answered HTTP ${statusCode}`, { reason: "HeartbeatFailed", remedy: "Check the URL." });
}
