import { createInterface } from "node:readline/promises";
import type { Bus } from "@etcdward/bus";
import { hasReason, NodeName, OperatorError, type ReplaceOutput, toFailure, usageError } from "@etcdward/contracts";
import { stampOf } from "@etcdward/distribution";
import { replaceMember } from "@etcdward/recovery";
import { EXIT } from "../exit-codes.ts";
import { checked, durationFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { stepLines } from "../output/steps.ts";
import { printable } from "../output/terminal.ts";
import { type BusModule, busRoute, openLocalNode, overBus, tellServices } from "../route.ts";

interface Options {
  peerUrl?: string;
  yes?: boolean;
  timeout: string;
  dryRun?: boolean;
}

const HOLD_EVERY_MS = 5000;

/** As etcd itself writes them, so that they can be found in its list. */
function parsePeerUrls(text: string): string[] {
  return text.split(",").map((each) => {
    const [, scheme, address] = /^(https?):\/\/((?:[\w.-]+|\[[\da-f:.]+\]):\d{1,5})\/?$/i.exec(each.trim()) ?? [];
    if (!scheme)
      throw usageError(
        `--peer-url ${JSON.stringify(each.slice(0, 100))} is not a peer URL`,
        "Write it as https://ADDRESS:2380.",
      );
    return `${scheme.toLowerCase()}://${address}`;
  });
}

async function confirm({ options, terminal, signal }: Invocation<Options>, plan: string[]) {
  if (options.yes) return;
  const text = `this would ${plan.join("; ")}`;
  if (!process.stdin.isTTY) throw usageError(text, "Nothing was changed. Give --yes to go ahead.");
  terminal.note(`${text.replace(/^t/, "T")}.`);
  using prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  if (!/^y(es)?$/i.test((await prompt.question("Go ahead? [y/N] ", { signal })).trim()))
    throw new OperatorError("not confirmed", { reason: "Declined", remedy: "Nothing was changed." });
}

function forPeople({ node, outcome, memberId, actions, nextSteps }: ReplaceOutput): string {
  const summary = {
    replaced: [
      `${node} is a voter again, as member ${memberId}.${actions.length > 0 ? "" : " There was nothing left to do."}`,
    ],
    "handed-over": [`The distribution does the rest.`],
    planned: actions.map((action) => `Would ${action}.`),
    refused: ["If the others are gone for good:"],
    waiting: [],
  }[outcome];
  return [...summary, ...(outcome === "waiting" ? [] : stepLines(nextSteps))]
    .map((line) => `${printable(line)}\n`)
    .join("");
}

export async function run(invocation: Invocation<Options>) {
  const { args, config, options, terminal, log, signal } = invocation;
  const node = checked("the node", args[0] ?? "", NodeName);
  const peerUrls = options.peerUrl === undefined ? undefined : parsePeerUrls(options.peerUrl);
  if (peerUrls && config.distribution !== "none")
    throw usageError(`--peer-url does not apply, since ${config.distribution} adds the member itself`, "Leave it out.");
  const timeoutMs = durationFlag("--timeout", options.timeout) ?? 0;

  // Also with --direct, since the agents would defragment all the same.
  const route = await busRoute({ ...invocation, options: { ...options, direct: false } });
  let hasWarned = false;
  /** The bus may have gone down with the node, and a replacement must not need it. */
  const ifBus = async <T>(work: (bus: Bus, client: BusModule) => Promise<T>) =>
    route &&
    overBus(route, signal, work, { reconnect: false }).catch((error: unknown) => {
      if (signal.aborted || hasReason(error, "TurnHeld")) throw error;
      if (!hasWarned)
        terminal.note(
          `warning: going on without the bus, on which defragmentation is held off: ${toFailure(error).message}`,
        );
      hasWarned = true;
      return undefined;
    });
  const agent = (await ifBus((bus, { readRoster }) => readRoster(bus)))?.agents.find((each) => each.node === node);
  // Programs read one document from stdout, so they get the progress on stderr.
  const say = (line: string) =>
    terminal.format === "table" ? process.stdout.write(`${printable(line)}\n`) : terminal.note(line);
  let heldAt = -Infinity;

  await using context = await openLocalNode(invocation, stampOf(config, log));
  const output = await replaceMember(
    context,
    {
      node,
      knownId: agent?.observation?.identity?.memberId,
      peerUrls,
      timeoutMs,
      dryRun: options.dryRun ?? false,
      confirm: (plan) => confirm(invocation, plan),
      async holdDefragmentation(voterId) {
        if (performance.now() - heldAt < HOLD_EVERY_MS) return;
        await ifBus((bus, client) => client.holdDefragmentation(bus, node, voterId));
        heldAt = performance.now();
      },
      onStep: (text) => say(`${text.replace(/^./, (letter) => letter.toUpperCase())}.`),
      onWaiting: (steps) =>
        [
          "",
          "Now:",
          ...stepLines(steps),
          "",
          "Waiting for it. You can interrupt this, and run it again later.",
        ].forEach(say),
    },
    signal,
  );
  if (output.outcome === "replaced" && !output.dryRun)
    await ifBus((bus, client) => client.releaseDefragmentation(bus, node));
  if (output.snapshot) await tellServices(invocation, context);

  if (output.error) terminal.problem("error", output.error);
  await terminal.result(output, () => forPeople(output));
  for (const warning of output.warnings) terminal.problem("warning", warning);
  return output.error ? EXIT.failed : output.outcome === "waiting" ? EXIT.partial : EXIT.done;
}
