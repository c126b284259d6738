import { isSecureEndpoint } from "@etcdward/config";
import { codeOf, messageOf, OperatorError } from "@etcdward/contracts";
import { GrpcError } from "./channel.ts";

const CERTIFICATE_REMEDY =
  "Check that etcd.caFile, etcd.certFile and etcd.keyFile (--cacert, --cert, --key) are this cluster's and have not expired.";

// etcd tells its errors apart by their text alone: many share one gRPC status.
const ANSWERS: [pattern: RegExp, reason: string, remedy: string][] = [
  [
    /user name is empty|invalid auth token|authentication failed|revision of auth store|revision in header is old/,
    "EtcdAuthFailed",
    "Set etcd.username and etcd.password to a user with the root role.",
  ],
  [/permission denied/, "EtcdPermissionDenied", "Give that etcd user the root role: maintenance calls need it."],
  [/learner/, "Learner", "Promote the member, or use a voting member."],
  [/corrupt/, "Corrupt", "See `etcdctl alarm list`, and replace the corrupt member."],
  [/no leader|request timed out|leader changed/, "NoQuorum", "Bring back enough members for a majority."],
];

/** Turns whatever a call to etcd threw into an error that names the endpoint, the cause and the remedy. */
export function diagnose(error: unknown, endpoint: string, doing: string): OperatorError {
  if (error instanceof OperatorError) return error;
  const text = messageOf(error);
  const fail = (why: string, reason: string, remedy: string, retryable = false) =>
    new OperatorError(`cannot ${doing} etcd at ${endpoint}: ${why}`, { reason, remedy, retryable, cause: error });

  if (error instanceof GrpcError) {
    const [, reason = "EtcdFailed", remedy = "See etcd's own log."] =
      ANSWERS.find(([pattern]) => pattern.test(text)) ?? [];
    return fail(text, reason, remedy, reason === "NoQuorum" || reason === "EtcdFailed");
  }
  const code = codeOf(error) ?? "";
  const secure = isSecureEndpoint(endpoint);
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    return fail(text, "BadCertificate", "Use an address that etcd's certificate names, or set etcd.serverName to one.");
  }
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code) || /before secure TLS connection/.test(text)) {
    return fail(
      "it did not complete a TLS handshake",
      "EtcdUnreachable",
      "If etcd serves plain HTTP there, use http:// in etcd.endpoint.",
      true,
    );
  }
  if (/ALERT/.test(code) || /tls.*alert/i.test(text)) {
    return fail("it refused the client certificate, or demands one", "BadCertificate", CERTIFICATE_REMEDY);
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_/.test(code))
    return fail(`its certificate is not trusted (${text})`, "BadCertificate", CERTIFICATE_REMEDY);
  const neverConnected = /ECONNREFUSED|ENOENT|EACCES|ENOTFOUND|EAI_|UNREACH|ETIMEDOUT/.test(code);
  const tlsHint = secure
    ? "it accepts this client certificate"
    : "it serves plain HTTP; for TLS, give --cacert, --cert and --key";
  const remedy = `Check that etcd is running and that etcd.endpoint (--etcd-endpoint) is its client URL${neverConnected ? "" : `, and that ${tlsHint}`}.`;
  return fail(text, "EtcdUnreachable", remedy, true);
}
