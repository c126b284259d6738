import { obtain, type Source, subjectOf } from "@etcdward/backups";
import { hasReason, shellWord, type SnapshotReport, toFailure, type VerifyOutput } from "@etcdward/contracts";
import { drillSnapshot } from "./drill.ts";
import { explainFailure, isDamage, openSnapshot } from "./opening.ts";
import { drillMoment } from "./moment-drill.ts";
import { momentOf, Reader, type Reading } from "./reading.ts";

/** What a check can find out about a file, as opposed to a check that could not be made. */
const isFinding = (error: unknown) => isDamage(error) || hasReason(error, "NoChecksum");

const damaged = ({ name, location }: Pick<Source, "name" | "location">, error: unknown): VerifyOutput => {
  if (!isFinding(error)) throw error;
  return { name, location, ok: false, error: toFailure(error) };
};

/** A moment has no copies of its own: it is whole if it can be rebuilt. */
async function checkMoment({ ref }: Reading, check: () => Promise<VerifyOutput>): Promise<VerifyOutput> {
  return check().catch((error: unknown) => damaged({ name: ref, location: ref }, error));
}

async function rebuild(reading: Reading) {
  await using reader = await Reader.start(reading);
  return (await reader.open()).report;
}

/** Looks inside a snapshot, through any whole copy. */
export async function inspectSnapshot(reading: Reading): Promise<VerifyOutput> {
  if (momentOf(reading)) return checkMoment(reading, () => rebuild(reading));
  await using reader = await Reader.start({ ...reading, trailer: "optional" });
  return await reader.open().then(
    ({ report }) => report,
    (error: unknown) => damaged(reader.sources[0], error),
  );
}

/** Boots the copy that a restore would try first. */
export async function drillReference(reading: Reading): Promise<VerifyOutput> {
  const { context, by, onRecorded, signal } = reading;
  if (momentOf(reading)) return checkMoment(reading, () => drillMoment(reading));
  await using reader = await Reader.start(reading);
  const [source] = reader.sources;
  onRecorded?.();
  try {
    return await drillSnapshot(context, source, { ...reader.opening, by }, signal);
  } catch (error) {
    return damaged(source, isDamage(error) ? await reader.references.withAlternatives(error, source) : error);
  }
}

/** Checks every copy that the REF names. Once one has been opened, the others need only match the same digest. */
export async function verifySnapshot(reading: Reading): Promise<VerifyOutput> {
  if (momentOf(reading)) return inspectSnapshot(reading);
  const { context, signal } = reading;
  await using reader = await Reader.start(reading);
  const { opening, sources, references } = reader;
  let report: SnapshotReport | undefined;
  const checked: { source: Source; error?: unknown }[] = [];
  for (const source of sources) {
    const check = async () => {
      if (report && source.manifest)
        await obtain(source, opening, signal).catch((error: unknown) => Promise.reject(explainFailure(source, error)));
      else
        ({ report } = await openSnapshot(source, opening, signal).then((opened) => ({
          report: report ?? opened.report,
        })));
    };
    const error = await reader.check(source, check).catch((cause: unknown) => cause);
    signal.throwIfAborted();
    checked.push({ source, error });
  }

  const copies = checked.map(({ source, error }) => {
    const { snapshot: _, ...place } = subjectOf(source);
    if (!error) return { ...place, outcome: "whole" as const };
    const outcome = hasReason(error, "Damaged") ? "damaged" : isFinding(error) ? "refused" : "unread";
    return { ...place, outcome, ...toFailure(error) } as const;
  });
  const bad = checked.find(({ error }) => isFinding(error));
  if (!bad && !report) throw checked[0]?.error;
  for (const { outcome, ...failure } of copies)
    if (outcome === "unread" && "message" in failure)
      context.log.warn({ tell: true }, `a copy was not checked: ${failure.message}`);
  if (!bad) return { ...(report as SnapshotReport), copies };

  const place = subjectOf(bad.source).destination;
  const isMendable = report && context.destinations.some(({ name }) => name === place);
  const output = damaged(
    bad.source,
    isDamage(bad.error) ? await references.withAlternatives(bad.error, bad.source) : bad.error,
  );
  if (isMendable && !output.ok)
    output.error.remedy = `${report?.location} is whole. Mend this one with \`etcdward copy --to ${place} ${shellWord(bad.source.name)}\`.`;
  return { ...output, copies };
}
