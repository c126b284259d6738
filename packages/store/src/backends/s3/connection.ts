import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Config, readTlsFiles } from "@etcdward/config";
import { StoreClock } from "../store-clock.ts";
import type { S3 } from "./sdk.ts";

export type StoreSettings = Config["s3"] & { bucket: string; section: string };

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
  /** The bucket's, once the store has named it, as it does in a redirect. */
  region: string | undefined;
  readonly #settings: StoreSettings;
  #current: { version: string; client: S3 } | undefined;
  #sdk: Promise<typeof import("./sdk.ts")> | undefined;
  readonly #clock = new StoreClock();

  constructor(settings: StoreSettings) {
    this.#settings = settings;
  }

  nowMs = this.#clock.nowMs;

  async client(): Promise<S3> {
    const { createS3, createTransport } = await (this.#sdk ??= import("./sdk.ts"));
    const settings = this.#settings;
    const { accessKey, secretKey, sessionToken } = settings;
    const keys = accessKey &&
      secretKey && { accessKeyId: accessKey(), secretAccessKey: secretKey(), sessionToken: sessionToken?.() };
    const ca = [readTlsFiles(settings.section, settings).ca, settings.caData].filter(Boolean).join("\n") || undefined;
    const version = JSON.stringify([keys ?? sharedFilesVersion(), ca]);
    if (this.#current?.version === version) return this.#current.client;

    const region = settings.region ?? "us-east-1";
    let chain: ReturnType<typeof defaultChain> | undefined;
    // The client before is left to finish its requests; its idle sockets close by themselves.
    const client = createS3({
      region,
      followRegionRedirects: !settings.region && !settings.endpoint,
      endpoint: settings.endpoint,
      forcePathStyle: usesPathStyle(settings),
      credentials: keys ?? (async () => (await (chain ??= defaultChain(region)))()),
      // Many stores refuse the SDK's newer checksum headers. Content-MD5, sent on every write, works everywhere.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      expectContinueHeader: false,
      defaultsMode: "legacy",
      maxAttempts: 3,
      requestHandler: createTransport({ ...settings, ca }, (headers) => {
        this.#clock.set(headers["date"]);
        this.region = /^[\w-]{1,63}$/.exec(headers["x-amz-bucket-region"] ?? "")?.[0] ?? this.region;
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
