import { hasReason } from "@etcdward/contracts";
import { type Folder, METADATA_FOLDER } from "./folder.ts";

export interface PermissionTrial {
  permission: string;
  neededBy: ("agent" | "reconciler")[];
  /** Undefined when it worked. */
  error: unknown;
}

/**
 * Tries each S3 action that etcdward needs, on a probe of fixed name, so that credentials which cannot delete leave
 * one small object behind however often they try. The probe is written with the settings that a snapshot gets.
 */
export async function* tryPermissions(
  folder: Folder,
  node: string,
  signal: AbortSignal,
): AsyncGenerator<PermissionTrial> {
  const { bucket } = folder;
  const both: PermissionTrial["neededBy"] = ["agent", "reconciler"];
  const attempt = async (permission: string, neededBy: PermissionTrial["neededBy"], action: () => Promise<unknown>) => {
    const error = await action().then(
      () => undefined,
      (cause: unknown) => cause,
    );
    signal.throwIfAborted();
    return { permission, neededBy, error };
  };
  const listing = await attempt("s3:ListBucket", both, () => folder.check(signal));
  yield listing;
  // Without the bucket or the credentials, every other trial would only repeat this failure.
  if (listing.error && !hasReason(listing.error, "AccessDenied")) return;

  const probe = `${folder.prefix}${METADATA_FOLDER}doctor-${node}.probe`;
  const upload = folder.keyOf(`doctor-${node}.probe`);
  const labels = { contentType: "text/plain" };
  let uploadId: string | undefined;
  const writing = await attempt("s3:PutObject", both, () =>
    bucket.put(probe, Buffer.from("written by etcdward doctor\n"), labels, signal),
  );
  // The reconciler writes only metadata; the agent also writes in the folder itself.
  yield writing.error
    ? writing
    : await attempt("s3:PutObject", ["agent"], async () => {
        uploadId = await bucket.startMultipart(
          upload,
          { ...labels, storageClass: bucket.settings.storageClass },
          signal,
        );
      });
  yield await attempt("s3:GetObject", both, () => bucket.readText(probe, 100, signal));
  yield await attempt("s3:ListBucketMultipartUploads", ["agent"], () => bucket.openMultiparts(upload, signal));
  const opened = uploadId;
  if (opened)
    yield await attempt("s3:AbortMultipartUpload", ["agent"], () => bucket.abortMultipart(upload, opened, signal));
  yield await attempt("s3:DeleteObject", ["reconciler"], () => bucket.delete(probe, signal));
}
