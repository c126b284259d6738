// Answers to requests and calls. The work may take an hour and the answer may pass NATS's 1 MiB limit, so a reply
// is a series of frames: `working` every second, then `part`s, ended by `result` or `error`.
import { Failure, OperatorError, parseDocument, Progress, toFailure } from "@etcdward/contracts";
import { headers, type Msg } from "@nats-io/transport-node";
import type * as z from "zod";
import type { Bus } from "./connection.ts";

const FRAME = "Etcdward-Frame";
const PART_BYTES = 256 * 1024;
const HEARTBEAT_MS = 1000;
const PROGRESS_EVERY_MS = 200;

/** Runs the work and sends its outcome, with signs of life meanwhile. A lost connection loses only the reply. */
export async function reply(
  { nats }: Bus,
  subject: string,
  work: (onProgress: (progress: Progress) => void) => Promise<object | undefined>,
  onHeartbeat?: () => void,
) {
  const send = (kind: string, body: string | Uint8Array) => {
    const carried = headers();
    carried.set(FRAME, kind);
    if (!nats.isClosed()) nats.publish(subject, body, { headers: carried });
  };
  let latest: Progress | undefined;
  let sentAtMs = 0;
  const sayWorking = () => {
    sentAtMs = performance.now();
    send("working", latest ? JSON.stringify(latest) : "");
  };
  using _ = setInterval(() => {
    sayWorking();
    if (!nats.isClosed()) onHeartbeat?.();
  }, HEARTBEAT_MS);
  sayWorking();
  try {
    const result = await work((progress) => {
      const isNewPhase = progress.phase !== latest?.phase;
      latest = progress;
      if (isNewPhase || performance.now() - sentAtMs > PROGRESS_EVERY_MS) sayWorking();
    });
    if (result === undefined) return;
    let rest = Buffer.from(JSON.stringify(result));
    for (; rest.length > PART_BYTES; rest = rest.subarray(PART_BYTES)) send("part", rest.subarray(0, PART_BYTES));
    send("result", rest);
  } catch (error) {
    send("error", JSON.stringify(toFailure(error)));
  }
}

export type Frame<T> = { kind: "working"; progress?: Progress } | { kind: "result"; value: T } | { kind: "nobody" };

/** Puts one reply's frames together. An `error` frame is thrown as the error it was. */
export function frameReader<T>(schema: z.ZodType<T>): (message: Msg) => Frame<T> {
  const parts: Uint8Array[] = [];
  return (message) => {
    if (message.headers?.code === 503) return { kind: "nobody" };
    const kind = message.headers?.get(FRAME);
    if (kind === "error") {
      const { message: text, ...details } = parseDocument(Failure, message.string(), "a reply");
      throw new OperatorError(text, details);
    }
    if (kind === "part" || kind === "result") parts.push(message.data);
    if (kind === "result") return { kind, value: parseDocument(schema, Buffer.concat(parts).toString(), "a reply") };
    const hasProgress = kind === "working" && message.data.length > 0;
    return {
      kind: "working",
      progress: hasProgress ? parseDocument(Progress, message.string(), "a reply") : undefined,
    };
  };
}
