// The command that restores one copy. It names the copy by its URL, so it needs no bus, inventory or configuration file.
import type { Config, S3Settings } from "@etcdward/config";
import { type Copy, type CopyView, type ListedSnapshot, type RestoreCommand, shellWord } from "@etcdward/contracts";
import { COPY_STATES, isInDestination } from "./copies.ts";
import { facts } from "./wording.ts";

export type Access = Pick<Config, "distribution" | "destinations">;

const ELSEWHERE = "On a host without etcdward's settings, first set";
const S3_KEYS = `${ELSEWHERE} \`ETCDWARD_S3_ACCESS_KEY\` and \`ETCDWARD_S3_SECRET_KEY\``;

function reachS3({ destination }: CopyView, { destinations }: Access) {
  const named = (name: string) =>
    destinations.find((each): each is S3Settings => each.type === "s3" && each.name === name);
  const [own, section] = [named(destination), named("s3")];
  if (!own) return { flags: [], note: `${S3_KEYS}, and outside AWS \`ETCDWARD_S3_ENDPOINT\`.` };
  const flags = facts(
    own.endpoint && `--s3-endpoint ${shellWord(own.endpoint)}`,
    own.region && `--s3-region ${shellWord(own.region)}`,
  );
  const trust = (own.caFile ?? own.caData) ? " The store has a CA of its own: give it with `--s3-ca-file`." : "";
  // On a node these flags would also send the s3 section, with its keys, to the other store.
  if (section && flags.length > 0 && (section.endpoint !== own.endpoint || section.region !== own.region))
    return { flags: [], note: `${S3_KEYS} to the keys of ${destination}, and add \`${flags.join(" ")}\`.${trust}` };
  return { flags, note: `${S3_KEYS}.${trust}` };
}

function reach(copy: CopyView, access: Access): { flags: string[]; note: string } {
  if (copy.location.startsWith("s3:")) return reachS3(copy, access);
  const note = !isInDestination(copy)
    ? `This file is ${copy.place}, so run it there. For any other host, copy the file and give its path.`
    : copy.location.startsWith("file:")
      ? `Run it on a host that has the folder of ${copy.destination} mounted at this path.`
      : `${ELSEWHERE} \`ETCDWARD_DESTINATIONS_AZURE_TYPE=azure\`, and likewise \`_ACCOUNT\`, \`_CONTAINER\` and \`_ACCOUNT_KEY\`.`;
  return { flags: [], note };
}

/** `records` are the snapshot's. They know its distribution, which the health service may not have been told. */
export function restoreCommand(
  { name, createdAt, encrypted }: ListedSnapshot,
  copy: CopyView,
  records: readonly Copy[],
  access: Access,
): RestoreCommand {
  const provenance = records.map((each) => each.manifest?.provenance ?? each.provenance).find(Boolean);
  const distribution = provenance?.distribution ?? access.distribution;
  const isReset = distribution === "k3s" || distribution === "rke2";
  // Relative, so that any user may write it; and dated, since restore refuses a folder that is in use.
  const target =
    distribution !== "none"
      ? `--distribution ${distribution}`
      : `--data-dir etcd-restored-${createdAt.slice(0, 19).replace(/[-:]/g, "")}`;
  const { flags, note } = reach(copy, access);
  return {
    snapshot: name,
    command: ["etcdward restore", shellWord(copy.location), target, ...flags].join(" "),
    notes: facts(
      copy.state === COPY_STATES.archived && "This copy is archived: first have the store bring it back.",
      copy.state === COPY_STATES.unreachable && `The copy ${copy.place} could not be reached when last tried.`,
      note,
      encrypted && "It is encrypted. Where the settings name no age key, add `--identity-file FILE`.",
      isReset
        ? "Run it as root. It checks the server token, changes no existing data, and prints the commands for each server."
        : distribution !== "none"
          ? "It changes no existing data, and prints the commands for each node."
          : "It builds a new folder for one member, changes no existing data, and prints the next steps, also for several members.",
    ),
  };
}
