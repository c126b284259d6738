import { type Config, withScheme } from "@etcdward/config";
import { codeOf, configError, type NotifyOutput, OperatorError, toFailure } from "@etcdward/contracts";
import { callUrl, Scope } from "@etcdward/runtime";
import { testBodyOf } from "./messages.ts";

const TIMEOUT_MS = 10_000;

export type Receiver = Config["notifications"][number];

export function requireUrl({ name, url }: Receiver) {
  if (url) return url;
  throw configError(
    `notifications.${name} has no url`,
    `Set notifications.${name}.url, or notifications.${name}.urlFile.`,
  );
}

/** The URL is a secret, and a library's message may quote it, so a failure gives only a code or a status. */
export async function post(receiver: Receiver, body: { type: string; text: string }, signal: AbortSignal) {
  const url = withScheme(requireUrl(receiver)(), "https");
  const setting = `notifications.${receiver.name}.url`;
  const failed = (why: string, reason: string, remedy: string) =>
    new OperatorError(`cannot notify ${receiver.name}: ${why}`, { reason, remedy, retryable: true });
  using patience = new Scope(signal, TIMEOUT_MS);
  const { status } = await callUrl(url, body, patience.signal).catch((error: unknown) => {
    signal.throwIfAborted();
    const why = patience.signal.aborted ? `no answer in ${TIMEOUT_MS / 1000} s` : (codeOf(error) ?? "no connection");
    const remedy = /CERT|SIGNATURE/.test(why)
      ? "If a private CA issued the receiver's certificate, name that CA's file in NODE_EXTRA_CA_CERTS."
      : `Check ${setting}, and that this machine can reach it.`;
    throw failed(why, "ReceiverUnreachable", remedy);
  });
  if (status >= 500 || status === 429)
    throw failed(`it answered HTTP ${status}`, "ReceiverUnreachable", "Check the receiver, or try again later.");
  if (status >= 300)
    throw failed(
      `it answered HTTP ${status}`,
      "ReceiverRefused",
      status < 400
        ? `Set ${setting} to where it redirects.`
        : `Check ${setting}, and that the receiver takes the format ${receiver.format}.`,
    );
}

export async function sendTestMessages(config: Config, by: string, dryRun: boolean, signal: AbortSignal) {
  if (config.notifications.length === 0)
    throw configError("no receiver of notifications is set", "Set notifications.NAME.url, with a name of your choice.");
  const test = async (receiver: Receiver): Promise<NotifyOutput["results"][number]> => {
    try {
      if (dryRun) requireUrl(receiver)();
      else await post(receiver, testBodyOf(receiver.format, config.cluster, by), signal);
      return { receiver: receiver.name, outcome: "sent" };
    } catch (error) {
      signal.throwIfAborted();
      return { receiver: receiver.name, outcome: "failed", ...toFailure(error) };
    }
  };
  return { results: await Promise.all(config.notifications.map(test)), dryRun } satisfies NotifyOutput;
}
