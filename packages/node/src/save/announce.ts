import type { Manifest } from "@etcdward/contracts";
import { traced } from "@etcdward/runtime";
import type { NodeContext } from "../context.ts";
import { factsOf } from "../state/history.ts";

/** Puts `snapshot.saved` in the outbox, and the save in history, unless that is done. The caller holds the member's lock. */
export async function announce({ disk, history, outbox }: NodeContext, manifest: Manifest) {
  const { name } = manifest;
  const state = await disk.readUploadState(name);
  if (state?.announced !== false) return;
  const data = { snapshot: name, location: disk.locationOf(name), destination: "local", manifest };
  const added = await traced("announce", { parent: state.traceparent }, () =>
    outbox.add({ type: "snapshot.saved", key: name, data }),
  );
  await history.add({ kind: "saved", ...factsOf(manifest, Date.now()) });
  if (added) await disk.writeUploadState(name, { ...((await disk.readUploadState(name)) ?? state), announced: true });
}
