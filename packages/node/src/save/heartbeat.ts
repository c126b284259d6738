import { type Config, type Secret, withScheme } from "@etcdward/config";
import { codeOf, type Manifest, messageOf, OperatorError } from "@etcdward/contracts";
import { callUrl, type Log } from "@etcdward/runtime";
import { HighWaterMark } from "../state/high-water.ts";
import type { Layout } from "../state/layout.ts";

const TIMEOUT_MS = 5000;

/** Tells an outside monitor that a snapshot was stored, so that it can notice when that stops. */
export class Heartbeat {
  readonly #config: Config;
  readonly #layout: Layout;
  readonly #log: Log;
  readonly #underWay = new Set<Promise<void>>();

  constructor(config: Config, layout: Layout, log: Log) {
    this.#config = config;
    this.#layout = layout;
    this.#log = log;
  }

  /** A backup of a wiped cluster is no reason for the monitor to stay calm. */
  async #beatUnlessLost(url: Secret, manifest: Manifest) {
    const highWater = new HighWaterMark(this.#layout, this.#config.etcd.endpoint);
    await highWater.load();
    if (!highWater.isAfterLoss(manifest)) return fetchOnce(url);
    this.#log.warn(
      { reason: "DataLost", tell: true },
      `no heartbeat is sent, because etcd was wiped or went back; see \`etcdward status\``,
    );
  }

  /** Returns at once: a slow or dead monitor never delays or fails a backup. */
  beat(manifest: Manifest) {
    const url = this.#config.snapshot.heartbeatUrl;
    if (!url) return;
    const fetching = this.#beatUnlessLost(url, manifest)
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
  const { status } = await callUrl(withScheme(secret(), "https"), undefined, AbortSignal.timeout(TIMEOUT_MS));
  if (status >= 300)
    throw new OperatorError(`it answered HTTP ${status}`, { reason: "HeartbeatFailed", remedy: "Check the URL." });
}
