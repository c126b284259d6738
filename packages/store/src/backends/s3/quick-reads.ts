// A first pass reads a manifest for each snapshot, and the SDK's layers cost more than the request itself.
import aws4, { type Credentials } from "aws4";
import { quoted, textOf } from "../transfer.ts";
import type { Transport } from "./transport.ts";

const READS_TO_LEARN_FROM = 100;
const LONGEST_PAUSE_MS = 1000;
const NEEDS_NO_ESCAPE = /^[\w./-]+$/;

/**
 * Once the SDK has read many objects in a burst, further requests are modelled on its last, which settled the address
 * and the region. Only a success counts. Anything else goes back to the SDK, which retries and explains it.
 */
export class QuickReads {
  readonly #transport: Transport;
  readonly #signing: () => Promise<{ credentials: Credentials; nowMs: number }>;
  #model:
    | { protocol: string; hostname: string; port?: number | string; host: string; root: string; region: string }
    | undefined;
  #inARow = 0;
  #lastReadAt = 0;

  constructor(transport: Transport, signing: () => Promise<{ credentials: Credentials; nowMs: number }>) {
    this.#transport = transport;
    this.#signing = signing;
  }

  /** Takes the body of the SDK's successful read of `key`. */
  learn(key: string, body: object) {
    const request = this.#transport.requestOf(body);
    if (++this.#inARow < READS_TO_LEARN_FROM || !request?.path.endsWith(`/${key}`)) return;
    const { protocol, hostname, port, path, headers } = request;
    const region = /^AWS4-HMAC-SHA256 Credential=\S+\/([\w-]+)\/s3\/aws4_request/.exec(
      headers["authorization"] ?? "",
    )?.[1];
    const host = headers["host"];
    if (region && host) this.#model = { protocol, hostname, port, host, root: path.slice(0, -key.length), region };
  }

  /** Undefined if the SDK has to be asked. */
  async read(key: string, maxBytes: number, abortSignal: AbortSignal) {
    if (performance.now() - this.#lastReadAt > LONGEST_PAUSE_MS) this.#forget();
    this.#lastReadAt = performance.now();
    if (!this.#model || !NEEDS_NO_ESCAPE.test(key)) return undefined;
    const { host, root, region, ...address } = this.#model;
    try {
      const { credentials, nowMs } = await this.#signing();
      const headers = { host, "x-amz-date": new Date(nowMs).toISOString().replace(/[:-]|\.\d+/g, "") };
      const request = { method: "GET", path: root + key };
      const signed = aws4.sign({ ...request, headers, service: "s3", region }, credentials).headers as typeof headers;
      const { response } = await this.#transport.handle({ ...address, ...request, headers: signed }, { abortSignal });
      const text = await textOf(response.body, maxBytes);
      if (response.statusCode === 200) return { text, etag: quoted(response.headers["etag"] ?? "") };
    } catch {
      // The SDK will meet the same fault.
    }
    this.#forget();
    return undefined;
  }

  #forget() {
    [this.#model, this.#inARow] = [undefined, 0];
  }
}
