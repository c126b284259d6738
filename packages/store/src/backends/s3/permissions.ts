import { OperatorError } from "@etcdward/contracts";
import type { PermissionTrial } from "../../object-store.ts";
import { BOTH, endsTrials, PROBE_BODY, PROBE_LABELS, probeKey, trialsUntil } from "../trials.ts";
import type { Bucket } from "./bucket.ts";

/** The probe is there already, so a store that honours the condition refuses this write. */
async function requireConditionalWrites(bucket: Bucket, probe: string, signal: AbortSignal) {
  if (!(await bucket.putIfAbsent(probe, PROBE_BODY, PROBE_LABELS, signal))) return;
  const { bucket: name, section } = bucket.settings;
  throw new OperatorError(`the store of bucket "${name}" does not honour If-None-Match on writes`, {
    reason: "NoConditionalWrites",
    remedy: `etcdward looks before it writes, so only two writers of one name at the same moment can collide. Give each cluster its own ${section}.folder, and each node its own name.`,
  });
}

/** Tries each S3 action that etcdward needs. The upload is started with the settings that a snapshot gets. */
export async function* tryBucketPermissions(
  bucket: Bucket,
  prefix: string,
  node: string,
  signal: AbortSignal,
): AsyncGenerator<PermissionTrial> {
  const attempt = trialsUntil(signal);
  // A listing names the fault, which HeadBucket does not.
  const listing = await attempt("s3:ListBucket", BOTH, () => bucket.list(prefix, signal, { pageSize: 1 }).next());
  yield listing;
  if (endsTrials(listing)) return;

  const probe = probeKey(prefix, node);
  const upload = `${prefix}doctor-${node}.probe`;
  let uploadId: string | undefined;
  const writing = await attempt("s3:PutObject", BOTH, () => bucket.put(probe, PROBE_BODY, PROBE_LABELS, signal));
  // The reconciler writes only metadata; the agent also writes in the folder itself.
  yield writing.error
    ? writing
    : await attempt("s3:PutObject", ["agent"], async () => {
        const { storageClass } = bucket.settings;
        uploadId = await bucket.startMultipart(upload, { ...PROBE_LABELS, storageClass }, signal);
      });
  if (!writing.error) {
    const condition = await attempt("If-None-Match", BOTH, () => requireConditionalWrites(bucket, probe, signal));
    if (condition.error) yield condition;
  }
  yield await attempt("s3:GetObject", BOTH, () => bucket.readText(probe, 100, signal));
  yield await attempt("s3:ListBucketMultipartUploads", ["agent"], () => bucket.openMultiparts(upload, signal));
  const opened = uploadId;
  if (opened)
    yield await attempt("s3:AbortMultipartUpload", ["agent"], () => bucket.abortMultipart(upload, opened, signal));
  yield await attempt("s3:DeleteObject", ["reconciler"], () => bucket.delete(probe, signal));
}
