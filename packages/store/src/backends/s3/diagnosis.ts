import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";
import { notTheStore, replaced } from "../failures.ts";
import { isStoresRefusal } from "./authorship.ts";
import type { StoreSettings } from "./connection.ts";

/** What was being tried, for the message, and the IAM action that it needs. */
export interface Attempt {
  doing: string;
  permission: string;
}

interface SdkError {
  name?: string;
  $metadata?: { httpStatusCode?: number };
  $response?: { statusCode?: number };
}

export function statusOf(error: unknown): number | undefined {
  const sdk = (error instanceof OperatorError ? error.cause : error) as SdkError | undefined;
  return sdk?.$metadata?.httpStatusCode ?? sdk?.$response?.statusCode;
}

/** The status of a diagnosed failure, if the store itself gave it. */
export const refusalOf = (error: unknown) =>
  error instanceof OperatorError && isStoresRefusal(error.cause ?? {}) ? statusOf(error) : undefined;

const BAD_KEYS =
  /^(InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|InvalidTokenId|TokenRefreshRequired)$/;
const WRONG_REGION =
  /^(AuthorizationHeaderMalformed|PermanentRedirect|IllegalLocationConstraintException|InvalidRegion)$/;
const MAY_PASS =
  /^(SlowDown|Throttling\w*|RequestTimeout|RequestTimeTooSkewed|OperationAborted|ConditionalRequestConflict|IncompleteBody|BadDigest|NoSuchUpload|InvalidPart|InternalError)$/;

/** Sorts a failure into "needs a person" and "may pass", and names the bucket, the cause and the remedy. */
export function diagnose(
  error: unknown,
  { bucket, endpoint, section }: StoreSettings,
  { doing, permission }: Attempt,
): OperatorError {
  const place = `bucket "${bucket}" at ${endpoint ?? "AWS"}${section === "s3" ? "" : ` (${section})`}`;
  const fail = (why: string, reason: string, remedy: string, retryable = false) =>
    new OperatorError(`cannot ${doing} in ${place}: ${why}`, {
      reason,
      remedy,
      retryable,
      cause: error,
    });
  const failAs = ({ message, reason, remedy, retryable }: OperatorError) => fail(message, reason, remedy, retryable);
  if (error instanceof OperatorError) return failAs(error);

  const text = messageOf(error).split("\n")[0]?.slice(0, 300) ?? "";
  const { name = "" } = error as SdkError;
  const code = codeOf(error) ?? "";
  const status = statusOf(error);
  const said = /^(Unknown|UnknownError)$/.test(text) || name === "Error" ? `HTTP ${status}` : `${name}: ${text}`;

  if (name === "CredentialsProviderError") {
    return fail(
      "no credentials were found",
      "NoCredentials",
      `Set ${section}.accessKey and ${section}.secretKey, or provide credentials in any of AWS's usual ways.`,
    );
  }
  if (name === "NoSuchBucket")
    return fail("the bucket does not exist", name, `Correct ${section}.bucket, or create the bucket.`);
  if (BAD_KEYS.test(name))
    return fail(
      `the store refused the credentials (${name})`,
      name,
      `Check ${section}.accessKey, ${section}.secretKey and ${section}.sessionToken.`,
    );
  if (WRONG_REGION.test(name) || (status === 301 && isStoresRefusal(error)))
    return fail(
      said,
      "WrongRegion",
      `Set ${section}.region, and ${section}.endpoint if there is one, to the bucket's.`,
    );
  if (/CERT|SELF_SIGNED|UNABLE_TO_/.test(code)) {
    return fail(
      `its certificate is not trusted (${text})`,
      "BadCertificate",
      `Set ${section}.caFile to the store's CA, and use a host name that its certificate names.`,
    );
  }
  if (/wrong version number|packet length too long/.test(text)) {
    return fail(
      "it does not speak TLS",
      "WrongProtocol",
      `If the store serves plain HTTP, start ${section}.endpoint with http://.`,
    );
  }
  if (status === 407 || (code === "ERR_PROXY_TUNNEL" && /\b40[37]\b/.test(text))) {
    return fail(
      "the proxy refused the request",
      "ProxyRefused",
      `Check ${section}.proxy, or HTTPS_PROXY, and its credentials.`,
    );
  }
  if (status === undefined) {
    return fail(
      text,
      "StoreUnreachable",
      `Check that the store is running and that ${section}.endpoint is its address.`,
      true,
    );
  }
  if (MAY_PASS.test(name) || status === 408 || status === 429 || (status >= 500 && status !== 501)) {
    return fail(said, "StoreUnavailable", "If it lasts, see the store's own log.", true);
  }
  if (status < 300 || !isStoresRefusal(error)) return failAs(notTheStore(section, status));
  if (name === "InvalidObjectState") {
    return fail(
      "the object is archived",
      "Archived",
      "Have the store bring it back, as with `aws s3api restore-object`, which can take hours. Or use another snapshot.",
    );
  }
  if (name === "NoSuchKey" || (status === 412 && permission === "s3:GetObject")) return failAs(replaced());
  if (status === 401 || status === 403)
    return fail(`access is denied (${said})`, "AccessDenied", `Grant ${permission} to these credentials.`);
  return fail(
    said,
    "StoreRefused",
    `Check that ${section}.endpoint is an S3 API, and that the store supports the other ${section} settings.`,
  );
}
