import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";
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

const BAD_KEYS =
  /^(InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|InvalidTokenId|TokenRefreshRequired)$/;
const WRONG_REGION =
  /^(AuthorizationHeaderMalformed|PermanentRedirect|IllegalLocationConstraintException|InvalidRegion)$/;
const MAY_PASS =
  /^(SlowDown|Throttling\w*|RequestTimeout|RequestTimeTooSkewed|OperationAborted|ConditionalRequestConflict|IncompleteBody|BadDigest|NoSuchUpload|InternalError)$/;

/** Sorts a failure into "needs a person" and "may pass", and names the bucket, the cause and the remedy. */
export function diagnose(
  error: unknown,
  { bucket, endpoint }: StoreSettings,
  { doing, permission }: Attempt,
): OperatorError {
  const fail = (why: string, reason: string, remedy: string, retryable = false) =>
    new OperatorError(`cannot ${doing} in bucket "${bucket}" at ${endpoint ?? "AWS"}: ${why}`, {
      reason,
      remedy,
      retryable,
      cause: error,
    });
  if (error instanceof OperatorError) return fail(error.message, error.reason, error.remedy, error.retryable);

  const text = messageOf(error).split("\n")[0]?.slice(0, 300) ?? "";
  const { name = "" } = error as SdkError;
  const code = codeOf(error) ?? "";
  const status = statusOf(error);
  const said = /^(Unknown|UnknownError)$/.test(text) || name === "Error" ? `HTTP ${status}` : `${name}: ${text}`;

  if (name === "CredentialsProviderError") {
    return fail(
      "no credentials were found",
      "NoCredentials",
      "Set s3.accessKey and s3.secretKey, or provide credentials in any of AWS's usual ways.",
    );
  }
  if (name === "NoSuchBucket")
    return fail("the bucket does not exist", name, "Correct s3.bucket, or create the bucket.");
  if (BAD_KEYS.test(name))
    return fail(
      `the store refused the credentials (${name})`,
      name,
      "Check s3.accessKey, s3.secretKey and s3.sessionToken.",
    );
  if (WRONG_REGION.test(name) || status === 301)
    return fail(said, "WrongRegion", "Set s3.region, and s3.endpoint if there is one, to the bucket's.");
  if (/CERT|SELF_SIGNED|UNABLE_TO_/.test(code)) {
    return fail(
      `its certificate is not trusted (${text})`,
      "BadCertificate",
      "Set s3.caFile to the store's CA, and use a host name that its certificate names.",
    );
  }
  if (/wrong version number|packet length too long/.test(text)) {
    return fail(
      "it does not speak TLS",
      "WrongProtocol",
      "If the store serves plain HTTP, start s3.endpoint with http://.",
    );
  }
  if (status === 407 || (code === "ERR_PROXY_TUNNEL" && /\b40[37]\b/.test(text))) {
    return fail(
      "the proxy refused the request",
      "ProxyRefused",
      "Check s3.proxy, or HTTPS_PROXY, and its credentials.",
    );
  }
  if (status === undefined || status < 300) {
    return fail(text, "StoreUnreachable", "Check that the store is running and that s3.endpoint is its address.", true);
  }
  if (MAY_PASS.test(name) || status === 408 || status === 429 || (status >= 500 && status !== 501)) {
    return fail(said, "StoreUnavailable", "If it lasts, see the store's own log.", true);
  }
  if (status === 401 || status === 403)
    return fail(`access is denied (${said})`, "AccessDenied", `Grant ${permission} to these credentials.`);
  return fail(
    said,
    "StoreRefused",
    "Check that s3.endpoint is an S3 API, and that the store supports the other s3 settings.",
  );
}
