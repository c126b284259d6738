// Lists snapshots straight from storage, with no bus and no inventory.
import type { Config } from "@etcdward/config";
import { codeOf, type Copy, type ListOutput, toFailure, usageError } from "@etcdward/contracts";
import type { Member } from "@etcdward/member";
import { buildCatalog } from "@etcdward/policy";
import { Bucket, surveyFolder, surveyTree } from "@etcdward/store";

/** This node's copies and the bucket's. When the bucket cannot be read, the local ones come with the error. */
export async function readOwnStorage(
  { shelf, folder }: Member,
  signal: AbortSignal,
): Promise<{ copies: Copy[]; nowMs: number; error?: unknown }> {
  // Another user's stateDir must not stand between a rescuer and the bucket.
  const local = await shelf
    .copies()
    .catch((error: unknown) => (folder && codeOf(error) === "EACCES" ? [] : Promise.reject(error)));
  try {
    const survey = folder && (await surveyFolder(folder, () => undefined, signal));
    if (survey?.failure) throw survey.failure;
    return { copies: [...(survey?.copies.values() ?? []), ...local], nowMs: survey?.nowMs ?? Date.now() };
  } catch (error) {
    signal.throwIfAborted();
    return { copies: local, nowMs: Date.now(), error };
  }
}

export async function listOwnStorage(member: Member, signal: AbortSignal): Promise<ListOutput> {
  const { copies, nowMs, error } = await readOwnStorage(member, signal);
  if (error && copies.length === 0) throw error;
  return {
    snapshots: buildCatalog(copies, () => true, nowMs),
    ...(error !== undefined && { error: toFailure(error) }),
  };
}

export function parseS3Url(url: string): { bucket: string; path: string } {
  const [, bucket, path = ""] = /^s3:\/\/([A-Za-z0-9][\w.-]*)(?:\/+(.*?)\/*)?$/is.exec(url) ?? [];
  if (bucket) return { bucket, path };
  throw usageError(
    `${JSON.stringify(url.slice(0, 100))} is not an S3 URL`,
    "Write it as s3://BUCKET or s3://BUCKET/PREFIX.",
  );
}

export async function listBelowUrl(url: string, config: Config, signal: AbortSignal): Promise<ListOutput> {
  const { bucket: name, path } = parseS3Url(url);
  using bucket = new Bucket({ ...config.s3, bucket: name });
  const surveys = await surveyTree(bucket, path, signal);
  const failure = surveys.find((survey) => survey.failure)?.failure;
  if (failure) throw failure;
  const snapshots = surveys.flatMap(({ copies, nowMs }) => buildCatalog([...copies.values()], () => true, nowMs));
  return { snapshots: snapshots.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt)) };
}
