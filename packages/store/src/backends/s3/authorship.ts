// Tells the store's answers from those of a gateway, a captive portal or a maintenance page, whatever their status.
// Most stores sign theirs with a request id. Garage and R2 do not, so theirs are known by their form.

type Headers = Record<string, string | undefined>;

const S3_ETAG = /^"?[\da-f]{32}(-\d+)?"?$/i;
const MD5_OF_NOTHING = "d41d8cd98f00b204e9800998ecf8427e";

const isSigned = (headers: Headers) => "x-amz-request-id" in headers || "x-guploader-uploadid" in headers;

function isReceiptFor(request: { query?: object; headers: Headers }, headers: Headers) {
  const etag = headers["etag"]?.replaceAll('"', "").toLowerCase() ?? "";
  if (etag && etag === Buffer.from(request.headers["content-md5"] ?? "", "base64").toString("hex")) return true;
  if (Number(headers["content-length"]) > 0) return false;
  // Encryption makes an ETag opaque. So may a part's be: completing the upload checks it.
  const mayBeOpaque = "x-amz-server-side-encryption" in headers || "partNumber" in (request.query ?? {});
  return isSigned(headers) || (mayBeOpaque && etag.length >= 32 && etag !== MD5_OF_NOTHING);
}

/** Whether a success may be the store's. An answer that should be an XML document is judged once it is parsed. */
export function mayBeStoresSuccess(
  request: { method: string; query?: object; headers: Headers },
  status: number,
  headers: Headers,
): boolean {
  const { method, query = {} } = request;
  if (method === "POST" || "prefix" in query) return true;
  if (method === "PUT") return isReceiptFor(request, headers);
  if (method === "DELETE") return status === 204 || (isSigned(headers) && !(Number(headers["content-length"]) > 0));
  const isPage = headers["content-type"]?.startsWith("text/html");
  return isSigned(headers) || (S3_ETAG.test(headers["etag"] ?? "") && "last-modified" in headers && !isPage);
}

/** Whether an error of the SDK's came from the store: it has S3's error document, or the store's request id. */
export function isStoresRefusal(error: unknown): boolean {
  const { Code, $response } = error as { Code?: unknown; $response?: { headers?: Headers } };
  return typeof Code === "string" || isSigned($response?.headers ?? {});
}
