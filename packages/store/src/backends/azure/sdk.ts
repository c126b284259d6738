// Loaded on the first call to an Azure destination, so that nobody else pays for the SDK.
import { PassThrough, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { toHttpHeadersLike } from "@azure/core-http-compat";
import { createHttpHeaders } from "@azure/core-rest-pipeline";
import { ContainerClient, type IHttpClient, StorageSharedKeyCredential } from "@azure/storage-blob";
import type { AzureSettings } from "@etcdward/config";
import { notTheStore } from "../failures.ts";
import { createHttp } from "../http.ts";
import type { StoreClock } from "../store-clock.ts";

/** The SDK reports every broken download as data corruption, unless its error has this name. */
function keepingErrors(body: Readable) {
  const copy = new PassThrough().on("close", () => body.destroy());
  return body
    .on("error", (cause) => copy.destroy(Object.assign(new Error(cause.message, { cause }), { name: "AbortError" })))
    .pipe(copy);
}

function createTransport(settings: AzureSettings, clock: StoreClock) {
  const http = createHttp(settings);
  const sendRequest: IHttpClient["sendRequest"] = async (request) => {
    const { protocol, hostname, port, pathname, search } = new URL(request.url);
    const { statusCode, headers, body } = await http.send(
      {
        protocol,
        hostname,
        port,
        method: request.method,
        path: pathname + search,
        headers: request.headers.rawHeaders(),
        body: (request.body as string | Uint8Array | null) ?? undefined,
      },
      request.abortSignal as AbortSignal | undefined,
    );
    // Azure gives every answer an id.
    if (!headers["x-ms-request-id"]) {
      body.destroy();
      throw notTheStore(settings.section, statusCode);
    }
    clock.set(headers["date"]);
    return {
      request,
      status: statusCode,
      headers: toHttpHeadersLike(createHttpHeaders(headers)),
      ...(request.streamResponseStatusCodes?.has(statusCode)
        ? { readableStreamBody: keepingErrors(body) }
        : { bodyAsText: await text(body) }),
    };
  };
  return { sendRequest, destroy: () => http.destroy() };
}

/** Hands out clients that match the secrets as they are now. They share their connections, and an identity's token. */
export async function connect(settings: AzureSettings, containerUrl: string, clock: StoreClock) {
  const { account, accountKey, sasToken } = settings;
  const identity = accountKey || sasToken ? undefined : (await import("./identity.ts")).identityOf(settings);
  const httpClient = createTransport(settings, clock);
  const options = { httpClient, retryOptions: { maxTries: 3, retryDelayInMs: 200 } };
  let current: { secret: string | undefined; client: ContainerClient } | undefined;
  const clientFor = (secret = "") => {
    if (accountKey) return new ContainerClient(containerUrl, new StorageSharedKeyCredential(account, secret), options);
    if (sasToken) return new ContainerClient(`${containerUrl}?${secret.replace(/^\?/, "")}`, undefined, options);
    return new ContainerClient(containerUrl, identity, options);
  };
  return {
    container() {
      const secret = (accountKey ?? sasToken)?.();
      if (!current || current.secret !== secret) current = { secret, client: clientFor(secret) };
      return current.client;
    },
    destroy: httpClient.destroy,
  };
}

export type Connection = Awaited<ReturnType<typeof connect>>;
