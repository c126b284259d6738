import { addAbortListener } from "node:events";
import { type Call, hasReason, OperatorError, parseDocument, type Progress } from "@etcdward/contracts";
import { sleep, traced, traceparent } from "@etcdward/runtime";
import { createInbox, headers } from "@nats-io/transport-node";
import { type Bus, busError } from "./connection.ts";
import { LEASE_MS, readLease } from "./lease.ts";
import { frameReader, reply } from "./replies.ts";

const MAX_CALLS_AT_ONCE = 64;
const AGENT_SILENCE_MS = 4000;
const STARTING_RECONCILER_MS = 3000;

export function traceHeaders() {
  const carried = headers();
  carried.set("traceparent", traceparent());
  return carried;
}

type OnProgress = (progress: Progress) => void;

/** Answers calls on a subject until the signal aborts, and then waits for those under way. */
export async function serve<Request, Reply extends object>(
  bus: Bus,
  subject: string,
  call: Call<Request, Reply>,
  signal: AbortSignal,
  handle: (request: Request, onProgress: OnProgress) => Promise<Reply>,
) {
  const subscription = bus.nats.subscribe(subject, { queue: "etcdward" });
  using _ = addAbortListener(signal, () => subscription.unsubscribe());
  const running = new Set<Promise<void>>();
  for await (const message of subscription) {
    if (!message.reply) continue;
    const busy = running.size >= MAX_CALLS_AT_ONCE;
    const answering = reply(bus, message.reply, async (onProgress) => {
      if (busy)
        throw new OperatorError(`${MAX_CALLS_AT_ONCE} ${call.verb} calls are already waiting`, {
          reason: "Busy",
          remedy: "Try again later.",
        });
      const request = parseDocument(call.request, message.string(), `the ${call.verb} request`);
      try {
        return await traced(call.verb, { parent: message.headers?.get("traceparent") }, () =>
          handle(request, onProgress),
        );
      } catch (error) {
        if (!signal.aborted) throw error;
        throw new OperatorError(`the service stopped in the middle of ${call.verb}`, {
          reason: "Interrupted",
          remedy: "Run the command again.",
        });
      }
    }).finally(() => running.delete(answering));
    running.add(answering);
  }
  await Promise.allSettled(running);
}

interface Callee {
  subject: string;
  /** As in "the agent of cp-1". */
  who: string;
  silenceMs: number;
}

async function ask<Request, Reply>(
  bus: Bus,
  callee: Callee,
  call: Call<Request, Reply>,
  request: Request,
  signal: AbortSignal,
  onProgress?: OnProgress,
) {
  const { promise, resolve, reject } = Promise.withResolvers<Reply>();
  const absent = (reason: string, what: string) =>
    new OperatorError(`${callee.who} ${what}`, {
      reason,
      remedy: "Check that it runs and reaches the bus, or use --direct.",
      retryable: true,
    });
  using silence = setTimeout(() => reject(absent("NoAnswer", "has stopped answering")), callee.silenceMs);
  using _ = addAbortListener(signal, () => reject(signal.reason));
  const read = frameReader(call.reply);
  const inbox = createInbox(bus.inboxPrefix);
  const subscription = bus.nats.subscribe(inbox, {
    callback(error, message) {
      try {
        if (error) throw busError(error, bus.config);
        silence.refresh();
        const frame = read(message);
        if (frame.kind === "result") resolve(frame.value);
        else if (frame.kind === "nobody") reject(absent("NotRunning", "is not running"));
        else if (frame.progress) onProgress?.(frame.progress);
      } catch (failure) {
        reject(failure);
      }
    },
  });
  try {
    bus.nats.publish(callee.subject, JSON.stringify(request), { reply: inbox, headers: traceHeaders() });
    return await promise;
  } finally {
    subscription.unsubscribe();
  }
}

export function callAgent<Request, Reply>(
  bus: Bus,
  node: string,
  call: Call<Request, Reply>,
  request: Request,
  signal: AbortSignal,
) {
  const callee = {
    subject: bus.names.agentCall(node, call.verb),
    who: `the agent of ${node}`,
    silenceMs: AGENT_SILENCE_MS,
  };
  return ask(bus, callee, call, request, signal);
}

/** Waits a little for a reconciler that is starting, and longer for one that must outwait a dead one's lease. */
export async function callReconciler<Request, Reply>(
  bus: Bus,
  call: Call<Request, Reply>,
  request: Request,
  signal: AbortSignal,
  onProgress?: OnProgress,
) {
  const who = `the reconciler of cluster "${bus.config.cluster}"`;
  const callee = { subject: bus.names.reconcilerCall(call.verb), who, silenceMs: 2 * LEASE_MS };
  let deadline = performance.now() + STARTING_RECONCILER_MS;
  const latestDeadline = deadline + 2 * LEASE_MS;
  for (;;) {
    try {
      return await ask(bus, callee, call, request, signal, onProgress);
    } catch (error) {
      if (!hasReason(error, "NotRunning")) throw error;
      if ((await readLease(bus).catch(() => undefined))?.holder)
        deadline = Math.min(performance.now() + STARTING_RECONCILER_MS, latestDeadline);
      if (performance.now() > deadline) throw error;
      await sleep(200, signal);
    }
  }
}
