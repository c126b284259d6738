import { ownPlaces, readPlaces } from "@etcdward/backups";
import {
  type Failure,
  type MemberCheckOutput,
  NodeName,
  OperatorError,
  shellWord,
  toFailure,
} from "@etcdward/contracts";
import { heldOnlyBy, nodeInMemberName, risksOfLosing } from "@etcdward/policy";
import { EXIT } from "../exit-codes.ts";
import { checked } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { printable } from "../output/terminal.ts";
import { busRoute, openLocalNode, overBus } from "../route.ts";
import { readStatus } from "./status.ts";

/** The inventory knows every node's disk. Without it, only this node's can be read. */
async function readOnlyThere(
  invocation: Invocation,
  node: string,
): Promise<{ onlyThere: string[] | null; doubts: Failure[] }> {
  const { config, signal } = invocation;
  const route = await busRoute(invocation);
  const fromBus =
    route &&
    (await overBus(route, signal, async (bus, { CatalogReader, listWhenCurrent }) => {
      const list = await listWhenCurrent(bus, signal);
      if (!("snapshots" in list)) return undefined;
      return {
        onlyThere: heldOnlyBy(node, await new CatalogReader(bus).copies(signal), Date.now()),
        doubts: list.warnings ?? [],
      };
    }).catch(() => undefined));
  if (fromBus) return fromBus;
  if (node !== config.node) {
    const message = `without the bus, the snapshots on the disk of ${node} are not known`;
    return {
      onlyThere: null,
      doubts: [{ reason: "DiskUnknown", message, remedy: `Run \`etcdward member check ${shellWord(node)}\` there.` }],
    };
  }
  await using context = await openLocalNode(invocation);
  const { copies, failures, nowMs } = await readPlaces(ownPlaces(context), signal);
  return { onlyThere: heldOnlyBy(node, copies, nowMs), doubts: failures.map(({ error }) => toFailure(error)) };
}

export async function run(invocation: Invocation) {
  const { args, terminal } = invocation;
  const asked = checked("the node", args[0] ?? "", NodeName);
  const status = await readStatus(invocation);
  const node = status.members.find((each) => [each.node, nodeInMemberName(each.node), each.id].includes(asked))?.node;
  if (node === undefined) {
    const [own] = status.members;
    const why =
      status.members.every(({ id }) => id === null) && own ? `, and no member could be asked: ${own.message}` : "";
    throw new OperatorError(`there is no node named ${asked}${why}`, {
      reason: "UnknownNode",
      remedy: `The nodes are: ${status.members.map((each) => each.node).join(", ") || "none"}. See \`etcdward status\`.`,
    });
  }
  const { onlyThere, doubts } = await readOnlyThere(invocation, node);
  const { voters, readyAfter, risks } = risksOfLosing(node, status, onlyThere ?? []);
  const output: MemberCheckOutput = {
    node,
    safe: risks.length === 0,
    voters,
    readyAfter,
    onlyThere,
    risks,
    warnings: doubts,
  };
  const lines = output.safe
    ? [
        `It is safe to lose ${node}: ${readyAfter} of ${voters} voters would be ready, there is no alarm${onlyThere ? ", and no snapshot exists only there" : ""}.`,
      ]
    : [`It is NOT safe to lose ${node}:`, ...risks.flatMap(({ message, remedy }) => [`- ${message}`, `  ${remedy}`])];
  await terminal.result(output, () => `${lines.map(printable).join("\n")}\n`);
  for (const doubt of doubts) terminal.problem("warning", doubt);
  return output.safe ? EXIT.done : EXIT.partial;
}
