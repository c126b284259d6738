import { randomUUID } from "node:crypto";
import { parseDocument, type Progress, SaveRequest, SaveResult, toFailure, toToken } from "@etcdward/contracts";
import { Bell, type Log, traced } from "@etcdward/runtime";
import { AckPolicy, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { traceHeaders } from "./calls.ts";
import type { Bus } from "./connection.ts";
import { consume } from "./reading.ts";
import { frameReader, reply } from "./replies.ts";
import { LONGEST_REQUEST_LIFE_MS } from "./topology.ts";

const ACK_WAIT_MS = 5000;
const MAX_REQUESTS_AT_ONCE = 32;
const FIRST_RESEND_MS = 4000;

type Handler = (request: SaveRequest, onProgress: (progress: Progress) => void) => Promise<SaveResult | undefined>;

/** Feeds an agent its node's requests. One that `handle` leaves without a result is delivered again. */
export async function consumeSaveRequests(
  bus: Bus,
  log: Log,
  signal: AbortSignal,
  handle: Handler,
  onListening: () => void,
) {
  const { manager, names, config } = bus;
  const info = await manager.consumers.add(names.requestStream, {
    durable_name: `agent-${toToken(config.node)}`,
    filter_subject: names.saveRequest(config.node),
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(ACK_WAIT_MS),
    max_ack_pending: MAX_REQUESTS_AT_ONCE,
    inactive_threshold: nanos(24 * LONGEST_REQUEST_LIFE_MS),
  });
  onListening();

  const answer = (message: JsMsg, request: SaveRequest) =>
    reply(
      bus,
      names.reply(request.replyId),
      async (onProgress) => {
        const result = await handle(request, onProgress);
        // After the journal has it: a crash before the ack causes a redelivery, which finds this result.
        if (result && !bus.nats.isClosed()) message.ack();
        return result;
      },
      () => message.working(),
    );

  for await (const message of consume(bus.streams.consumers.getConsumerFromInfo(info), MAX_REQUESTS_AT_ONCE, signal)) {
    let request: SaveRequest;
    try {
      request = parseDocument(SaveRequest, message.string(), `request ${message.seq}`);
    } catch (error) {
      const { message: why, reason } = toFailure(error);
      log.warn({ reason }, `setting a request aside: ${why}`);
      message.ack();
      continue;
    }
    const { ts } = await manager.streams.info(names.requestStream);
    if ((ts ? Date.parse(ts) : Date.now()) - message.time.getTime() > request.expiresInMs) {
      log.info({ requestId: request.requestId, reason: "Expired" }, "a save request expired before this agent saw it");
      message.ack();
    } else {
      const attributes = {
        parent: message.headers?.get("traceparent"),
        node: config.node,
        requestId: request.requestId,
      };
      void traced("save on node", attributes, () => answer(message, request));
    }
  }
}

export interface Patience {
  /** For the whole answer; Infinity waits as long as the agent shows signs of life. */
  timeoutMs: number;
  /** Without a sign of life. */
  silenceMs: number;
}

/**
 * Asks one node for a snapshot. The request is sent again during silence, in case the bus lost it or the answer;
 * the agent's journal makes that safe. It expires when the asker would have given up. Undefined means no answer.
 */
export async function requestSave(
  bus: Bus,
  node: string,
  save: Pick<SaveRequest, "requestId" | "series" | "force" | "knowsDestinations">,
  { timeoutMs, silenceMs }: Patience,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<SaveResult | undefined> {
  const replyId = randomUUID();
  const read = frameReader(SaveResult);
  const answered = new Bell();
  const startedAt = performance.now();
  let heardAt = startedAt;
  let sentAt = -Infinity;
  let result: SaveResult | undefined;
  const subscription = bus.nats.subscribe(bus.names.reply(replyId), {
    callback(error, message) {
      try {
        if (error) throw error;
        heardAt = performance.now();
        const frame = read(message);
        if (frame.kind === "result") result ??= frame.value;
        else if (frame.kind === "working" && frame.progress) onProgress(frame.progress);
      } catch (failure) {
        result ??= { node, outcome: "failed", ...toFailure(failure) };
      }
      if (result) answered.ring();
    },
  });
  try {
    while (!result) {
      signal.throwIfAborted();
      const now = performance.now();
      const leftMs = Math.min(startedAt + timeoutMs, heardAt + silenceMs) - now;
      if (leftMs <= 0) return undefined;
      if (sentAt === -Infinity || now - Math.max(sentAt, heardAt) > Math.max(FIRST_RESEND_MS, (now - heardAt) / 4)) {
        const request: SaveRequest = {
          version: 1,
          ...save,
          replyId,
          expiresInMs: Math.ceil(Math.min(leftMs, LONGEST_REQUEST_LIFE_MS)),
        };
        const sending = bus.streams.publish(bus.names.saveRequest(node), JSON.stringify(request), {
          headers: traceHeaders(),
        });
        // Only the first failure is final: later, the bus may be restarting while the node works.
        await (sentAt === -Infinity ? sending : sending.catch(() => {}));
        sentAt = now;
      }
      await answered.wait(Math.min(leftMs, 500), signal);
    }
    return result;
  } finally {
    subscription.unsubscribe();
  }
}
