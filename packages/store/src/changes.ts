import { type ChangeOutput, type ChangeRequest, type CopyResult, PINNED } from "@etcdward/contracts";
import type { Folder } from "./folder.ts";
import { pinSnapshot, unpinSnapshot } from "./pins.ts";
import { removeSnapshot } from "./removal.ts";

/** Where a cluster's copies are: the bucket, if there is one, and the nodes that the caller can reach. */
export interface Places {
  cluster: string;
  folder: Folder | undefined;
  changeLocal: (request: ChangeRequest) => Promise<CopyResult[]>;
}

const ACTIONS = { delete: removeSnapshot, pin: pinSnapshot, unpin: unpinSnapshot };

const isFound = ({ outcome }: CopyResult) => outcome !== "not-found";

/** Nodes go first, so that no upload starts after the bucket has been dealt with. */
async function changeEverywhere({ cluster, folder, changeLocal }: Places, request: ChangeRequest, signal: AbortSignal) {
  const { action, names, by, dryRun } = request;
  const local = (await changeLocal(request)).filter(isFound);
  if (!folder) return local;
  const stored: CopyResult[] = [];
  for (const name of names) {
    const last = stored.at(-1);
    const mayStillArrive = local.some(({ snapshot }) => snapshot === name);
    // A store that has just timed out is not waited for again for every name.
    if (last?.outcome === "unreachable") stored.push({ ...last, snapshot: name, location: folder.locationOf(name) });
    else
      stored.push(
        await ACTIONS[action](folder, name, { cluster, by, reason: "Requested", dryRun, mayStillArrive }, signal),
      );
  }
  return [...stored.filter(isFound), ...local];
}

/** A pin on any copy protects them all, so every copy is asked before one is deleted. */
async function deleteUnlessPinned(places: Places, request: ChangeRequest, signal: AbortSignal) {
  const rehearsed = await changeEverywhere(places, { ...request, dryRun: true }, signal);
  const pinned = new Set(rehearsed.filter(({ reason }) => reason === PINNED.reason).map(({ snapshot }) => snapshot));
  const expected = rehearsed.map((result) =>
    pinned.has(result.snapshot) && result.outcome === "deleted" ? { ...result, ...PINNED } : result,
  );
  const names = request.names.filter((name) => !pinned.has(name));
  if (request.dryRun || names.length === 0) return expected;
  return [
    ...expected.filter(({ snapshot }) => pinned.has(snapshot)),
    ...(await changeEverywhere(places, { ...request, names }, signal)),
  ];
}

/** Carries out a request on every copy of each snapshot named, and reports each copy. */
export async function changeSnapshots(
  places: Places,
  asked: ChangeRequest,
  signal: AbortSignal,
): Promise<ChangeOutput> {
  const request = { ...asked, names: [...new Set(asked.names)] };
  const change = request.action === "delete" ? deleteUnlessPinned : changeEverywhere;
  const byName = Map.groupBy(await change(places, request, signal), ({ snapshot }) => snapshot);
  const notFound = (snapshot: string): CopyResult => ({
    snapshot,
    location: null,
    outcome: "not-found",
    reason: "NotFound",
    message: `there is no snapshot named ${snapshot}`,
    remedy: "Give a name exactly as `etcdward list` shows it.",
  });
  return { results: request.names.flatMap((name) => byName.get(name) ?? notFound(name)), dryRun: request.dryRun };
}
