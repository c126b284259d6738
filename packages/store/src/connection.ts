import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Config, readTlsFiles } from "@etcdward/config";
import type { S3 } from "./s3-sdk.ts";
import { createTransport } from "./transport.ts";

export type StoreSettings = Config["s3"] & { bucket: string };

function usesPathStyle({ addressing, endpoint }: StoreSettings) {
  if (addressing !== "auto") return addressing === "path";
  // AWS prefers the bucket in the host name, and Alibaba demands it. Most other stores have no DNS names for buckets.
  return endpoint !== undefined && !/\.(amazonaws\.com(\.cn)?|aliyuncs\.com)$/.test(new URL(endpoint).hostname);
}

/** Changes when one of the default chain's files is replaced. The SDK itself would go on with the old keys. */
function sharedFilesVersion() {
  const { AWS_SHARED_CREDENTIALS_FILE, AWS_CONFIG_FILE } = process.env;
  const files = [
    AWS_SHARED_CREDENTIALS_FILE ?? join(homedir(), ".aws/credentials"),
    AWS_CONFIG_FILE ?? join(homedir(), ".aws/config"),
  ];
  return files.map((file) => {
    try {
      const { ino, mtimeMs } = statSync(file);
      return [ino, mtimeMs];
    } catch {
      return null;
    }
  });
}

async function defaultChain(region: string) {
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  return defaultProvider({ ignoreCache: true, clientConfig: { region } });
}

/** Hands out an S3 client that matches the credential and certificate files as they are now. */
export class Connection implements Disposable {
  readonly #settings: StoreSettings;
  #current: { version: string; client: S3 } | undefined;
  #clockOffsetMs = Date.now() - performance.now();

  constructor(settings: StoreSettings) {
    this.#settings = settings;
  }

  /** The store's time, to within a second, as of its last answer. No node's wrong clock can move it. */
  nowMs = () => Math.round(performance.now() + this.#clockOffsetMs);

  async client(): Promise<S3> {
    const { createS3 } = await import("./s3-sdk.ts");
    const settings = this.#settings;
    const { accessKey, secretKey, sessionToken } = settings;
    const keys = accessKey &&
      secretKey && { accessKeyId: accessKey(), secretAccessKey: secretKey(), sessionToken: sessionToken?.() };
    const ca = [readTlsFiles("s3", settings).ca, settings.caData].filter(Boolean).join("\n") || undefined;
    const version = JSON.stringify([keys ?? sharedFilesVersion(), ca]);
    if (this.#current?.version === version) return this.#current.client;

    const chosenRegion = settings.region ?? (process.env["AWS_REGION"] || process.env["AWS_DEFAULT_REGION"]);
    const region = chosenRegion || "us-east-1";
    let chain: ReturnType<typeof defaultChain> | undefined;
    // The client before is left to finish its requests; its idle sockets close by themselves.
    const client = createS3({
      region,
      followRegionRedirects: !chosenRegion && !settings.endpoint,
      endpoint: settings.endpoint,
      forcePathStyle: usesPathStyle(settings),
      credentials: keys ?? (async () => (await (chain ??= defaultChain(region)))()),
      // Many stores refuse the SDK's newer checksum headers. Content-MD5, sent on every write, works everywhere.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      expectContinueHeader: false,
      defaultsMode: "legacy",
      maxAttempts: 3,
      requestHandler: createTransport({
        idleTimeoutMs: settings.idleTimeout,
        ca,
        verify: !settings.skipTlsVerify,
        proxy: settings.proxy,
        // The header is cut to whole seconds, so the middle of that second is the best guess.
        onDate: (epochMs) => (this.#clockOffsetMs = epochMs + 500 - performance.now()),
      }),
    });
    this.#current = { version, client };
    return client;
  }

  [Symbol.dispose]() {
    this.#current?.client.destroy();
    this.#current = undefined;
  }
}
