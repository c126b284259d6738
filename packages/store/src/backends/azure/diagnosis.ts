import { isIP } from "node:net";
import type { AzureSettings } from "@etcdward/config";
import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";
import { replaced } from "../failures.ts";

/** What was being tried, for the message, and the permission that it needs. */
export interface Attempt {
  doing: string;
  permission: string;
}

interface SdkError {
  statusCode?: number;
  response?: { headers: { get(name: string): string | undefined } };
  cause?: unknown;
}

/** The account's blob endpoint. Where the host's name cannot hold the account, as with an emulator, the path does. */
export function endpointOf({ account, endpoint }: AzureSettings): string {
  const { origin, hostname, pathname } = new URL(endpoint ?? `https://${account}.blob.core.windows.net`);
  const isNameless = hostname === "localhost" || isIP(hostname.replace(/^\[|\]$/g, "")) !== 0;
  return origin + (pathname.replace(/\/+$/, "") || (isNameless ? `/${account}` : ""));
}

/** Azure's name for a failure, such as BlobNotFound. After HEAD only the header has it. */
export const azureCodeOf = (error: unknown) =>
  (error as SdkError).response?.headers.get("x-ms-error-code") ?? codeOf(error) ?? "";

/**
 * Sorts a failure into "needs a person" and "may pass", and names the container, the cause and the remedy. The SDK's
 * error is not kept as the cause: it holds the request, and with it any SAS.
 */
export function diagnose(error: unknown, settings: AzureSettings, { doing, permission }: Attempt): OperatorError {
  const { container, section, accountKey, sasToken } = settings;
  const place = `container "${container}" at ${endpointOf(settings)} (${section})`;
  const fail = (why: string, reason: string, remedy: string, retryable = false) =>
    new OperatorError(`cannot ${doing} in ${place}: ${why}`, { reason, remedy, retryable });
  const failAs = ({ message, reason, remedy, retryable }: OperatorError) => fail(message, reason, remedy, retryable);
  const { statusCode: status, cause } = error as SdkError;
  if (error instanceof OperatorError) return failAs(error);
  if (cause instanceof OperatorError) return failAs(cause);

  const code = azureCodeOf(error);
  const [line = ""] = messageOf(error).split("\n");
  const text = line.replace(/\S*\bsig=\S*/gi, "[SAS]").slice(0, 300);
  const said = [code || `HTTP ${status}`, text].filter(Boolean).join(": ");

  if (/CERT|SELF_SIGNED|UNABLE_TO_/.test(code)) {
    return fail(
      `its certificate is not trusted (${text})`,
      "BadCertificate",
      "Name its CA's file in NODE_EXTRA_CA_CERTS, and use a host name that its certificate names.",
    );
  }
  if (/wrong version number|packet length too long/.test(text))
    return fail(
      "it does not speak TLS",
      "WrongProtocol",
      `If it serves plain HTTP, start ${section}.endpoint with http://.`,
    );
  if (code === "ERR_PROXY_TUNNEL" && /\b40[37]\b/.test(text))
    return fail("the proxy refused the request", "ProxyRefused", "Check HTTPS_PROXY, and its credentials.");
  if (status === undefined || status < 300)
    return fail(text, "StoreUnreachable", `Check the network, ${section}.account and ${section}.endpoint.`, true);
  if (code === "ContainerNotFound")
    return fail(
      "the container does not exist",
      "NoSuchBucket",
      `Correct ${section}.container, or create the container.`,
    );
  if (code === "BlobArchived" || code === "BlobBeingRehydrated") {
    return fail(
      "the blob is archived",
      "Archived",
      "Move it to an online tier, as with `az storage blob set-tier`, which can take hours. Or use another snapshot.",
    );
  }
  if (code === "BlobNotFound" || code === "ConditionNotMet") return failAs(replaced());
  if (
    status === 408 ||
    status === 429 ||
    (status >= 500 && status !== 501) ||
    /^(Md5Mismatch|InvalidBlockList)$/.test(code)
  )
    return fail(said, "StoreUnavailable", "If it lasts, see the storage account's health and limits.", true);
  if (status === 401 || status === 403) {
    const remedy = accountKey
      ? `Check ${section}.account and ${section}.accountKey, this node's clock, and the account's network rules.`
      : sasToken
        ? `Check that ${section}.sasToken has not expired and has the permission to ${permission}, and the account's network rules.`
        : "Give the identity the role Storage Blob Data Contributor on the container, and check the account's network rules.";
    return fail(`access is denied (${said})`, "AccessDenied", remedy);
  }
  if (code.startsWith("BlobImmutable"))
    return fail(said, "StoreRefused", "Wait until its immutability policy has run out, or its legal hold is cleared.");
  return fail(
    said,
    "StoreRefused",
    `Check ${section}.account and ${section}.endpoint, and that the account takes block blobs.`,
  );
}
