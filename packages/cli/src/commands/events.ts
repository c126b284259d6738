import { once } from "node:events";
import { type CloudEvent, configError, isUnreadable, shortType, toFailure } from "@etcdward/contracts";
import { sleep } from "@etcdward/runtime";
import { EXIT } from "../exit-codes.ts";
import { durationFlag } from "../flag-values.ts";
import type { Invocation } from "../invocation.ts";
import { busRoute, overBus } from "../route.ts";
import { printable, type Terminal } from "../output/terminal.ts";

const REDIAL_MS = 1000;

async function print({ format }: Terminal, event: CloudEvent) {
  const { node, snapshot, location, reason, message } = event.data;
  const details = [location ?? snapshot, reason, message].filter((detail) => typeof detail === "string");
  const line = [event.time.replace(/\.\d+Z$/, "Z"), shortType(event).padEnd(20), node ?? "-", ...details].join("  ");
  const text =
    format === "yaml"
      ? `---\n${(await import("../output/yaml.ts")).toYaml(event)}`
      : `${format === "json" ? JSON.stringify(event) : printable(line)}\n`;
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export async function run(invocation: Invocation<{ since?: string; follow?: boolean }>) {
  const { options, terminal, signal } = invocation;
  const range = { sinceMs: durationFlag("--since", options.since), follow: options.follow ?? false, cursor: {} };
  let route = await busRoute(invocation);
  if (!route)
    throw configError(
      "events are stored on the bus, and this command has none",
      "Set nats.servers or run `etcdward serve standalone`, and leave out --direct.",
    );

  let state = "starting" as "starting" | "connected" | "lost";
  for (; ; await sleep(REDIAL_MS, signal)) {
    signal.throwIfAborted();
    try {
      await overBus(
        route,
        signal,
        async (bus, { readEvents }) => {
          const lost = new AbortController();
          void bus.nats.closed().then(() => lost.abort());
          await bus.manager.streams.info(bus.names.eventStream);
          state = "connected";
          for await (const stored of readEvents(bus, range, lost.signal)) {
            try {
              await print(terminal, stored.read());
            } catch (error) {
              if (!isUnreadable(error)) throw error;
              terminal.note(`warning: skipping a message: ${error.message}`);
            }
          }
        },
        { reconnect: false },
      );
      if (!range.follow) return EXIT.done;
    } catch (error) {
      if (!range.follow || state === "starting" || signal.aborted) throw error;
      if (state === "connected") terminal.note(`warning: ${toFailure(error).message}; reconnecting`);
      state = "lost";
    }
    // A restarted standalone has another port.
    route = (await busRoute(invocation)) ?? route;
  }
}
