// How far each local snapshot has got towards each destination. It is only a hint: in doubt, the destination is asked.
import type { Manifest, UploadState } from "@etcdward/contracts";
import { traceparent } from "@etcdward/runtime";
import type { Destination } from "@etcdward/store";
import type { LocalSnapshots } from "./local-snapshots.ts";

export interface Standing {
  state: UploadState;
  /**
   * Set on a waiting file that has not been tried for this destination. `stored`: a release that kept no address has
   * uploaded it, most likely there.
   */
  presumed?: "stored" | "lacking";
}

export const firstUploadState = (manifest: Manifest, upload: "waiting" | "withdrawn" = "waiting"): UploadState => ({
  version: 1,
  announced: false,
  upload,
  failures: 0,
  refusals: 0,
  traceparent: traceparent(),
  manifest,
});

export async function standingOf(disk: LocalSnapshots, name: string, destination: Destination): Promise<Standing> {
  const ofFile = await disk.readUploadState(name);
  const own = destination.name === "s3" ? ofFile : await disk.readUploadState(name, destination.name);
  if (own?.address === destination.address) return { state: own };
  if (ofFile?.upload === "withdrawn" && !ofFile.address) return { state: ofFile };
  if (own && !own.address && own.upload !== "uploaded") return { state: own };
  const state: UploadState = {
    version: 1,
    announced: ofFile?.announced ?? true,
    upload: "waiting",
    failures: 0,
    refusals: 0,
    traceparent: ofFile?.traceparent ?? traceparent(),
    ...(own?.manifest && { manifest: own.manifest }),
  };
  return { state, presumed: own && !own.address ? "stored" : "lacking" };
}

export async function recordState(disk: LocalSnapshots, name: string, destination: Destination, state: UploadState) {
  if (await disk.has(name))
    await disk.writeUploadState(name, { ...state, address: destination.address }, destination.name);
}

/** The destinations that are known or presumed to have the file, or its encrypted twin. */
export async function destinationsWith(disk: LocalSnapshots, name: string, destinations: readonly Destination[]) {
  const holds = async (destination: Destination, file = name): Promise<boolean> => {
    const { state, presumed } = await standingOf(disk, file, destination);
    return state.sealed ? holds(destination, `${file}.age`) : state.upload === "uploaded" || presumed === "stored";
  };
  const answers = await Promise.all(destinations.map((each) => holds(each)));
  return destinations.filter((_, index) => answers[index]);
}
