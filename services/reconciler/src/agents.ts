import { callAgent, readRoster } from "@etcdward/bus";
import { type Call, type ChangeOutput, type Copy, type CopyResult, toFailure } from "@etcdward/contracts";
import type { Term } from "./term.ts";

/** Passes a request on to every agent. For one that does not answer, the inventory names the copies that it concerns. */
export async function askEveryAgent<Request>(
  { bus, inventory }: Term,
  call: Call<Request, ChangeOutput>,
  request: Request,
  concerns: (copy: Copy) => boolean,
  signal: AbortSignal,
): Promise<{ node: string; results: CopyResult[] }[]> {
  const ask = async (node: string): Promise<CopyResult[]> => {
    try {
      return (await callAgent(bus, node, call, request, signal)).results;
    } catch (error) {
      signal.throwIfAborted();
      const unreachable = {
        outcome: "unreachable",
        ...toFailure(error),
        remedy: "Run the command again when that agent is back.",
      } as const;
      const held = inventory.records().filter(({ copy }) => copy.holder === node && concerns(copy));
      return held.map(({ copy }) => ({ snapshot: copy.name, location: copy.location, ...unreachable }));
    }
  };
  const { agents } = await readRoster(bus);
  return Promise.all(agents.map(async ({ node }) => ({ node, results: await ask(node) })));
}
