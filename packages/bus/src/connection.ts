import { type Config, hasScheme, readSmallFile, readTlsFiles, withoutCredentials } from "@etcdward/config";
import { busNames, codeOf, messageOf, OperatorError, toOperatorError, toToken } from "@etcdward/contracts";
import { trusting } from "@etcdward/runtime";
import { jetstream, type JetStreamClient, type JetStreamManager, jetstreamManager } from "@nats-io/jetstream";
import { connect, type ConnectionOptions, credsAuthenticator, type NatsConnection } from "@nats-io/transport-node";

export const BUS_TIMEOUT_MS = 5000;
const CONNECT_TIMEOUT_MS = 3000;

/** One connection to one cluster's part of the bus. */
export interface Bus extends AsyncDisposable {
  nats: NatsConnection;
  inboxPrefix: string;
  streams: JetStreamClient;
  manager: JetStreamManager;
  names: ReturnType<typeof busNames>;
  config: Config;
}

function optionsOf({ nats }: Config): ConnectionOptions {
  const urls = nats.servers.map((server) => new URL(hasScheme(server) ? server : `nats://${server}`));
  const inUrl = urls.find(({ username }) => username);
  const user = nats.user ?? (inUrl && decodeURIComponent(inUrl.username));
  const pass = nats.password?.() ?? (inUrl && decodeURIComponent(inUrl.password));
  const secure = nats.caFile || nats.certFile || urls.some(({ protocol }) => protocol === "tls:");
  const files = secure ? readTlsFiles("nats", nats) : undefined;
  return {
    servers: urls.map(({ hostname, port }) => `${hostname}:${port || 4222}`),
    ...(nats.credsFile && {
      authenticator: credsAuthenticator(Buffer.from(readSmallFile(nats.credsFile, "nats.credsFile"))),
    }),
    // NATS reads a URL with a user and no password as a token.
    ...(user && (pass || nats.user ? { user, pass } : { token: user })),
    ...(files && { tls: { ...files, ...trusting(files.ca) } }),
    timeout: CONNECT_TIMEOUT_MS,
    pingInterval: 3000,
    maxPingOut: 3,
    noAsyncTraces: true,
  };
}

/** Names the servers, the cause and the remedy for anything that the NATS client threw. */
export function busError(error: unknown, { nats }: Config): OperatorError {
  // A file's error, met in the course of bus work, is not the bus's.
  if (error instanceof OperatorError || (error instanceof Error && "path" in error)) return toOperatorError(error);
  const text = messageOf(error) || (error instanceof Error && messageOf(error.cause)) || "the connection closed";
  const servers = nats.servers.map(withoutCredentials).join(", ");
  const fail = (reason: string, remedy: string, why = text) =>
    new OperatorError(`cannot use the NATS bus at ${servers}: ${why}`, {
      reason,
      remedy,
      retryable: true,
      cause: error,
    });
  // "Authentication Timeout" only says that the handshake was slow, as between two busy machines.
  if (/authoriz|authenticat(?!ion timeout)|permissions? violation/i.test(text)) {
    return fail("BusAccessDenied", "Check nats.user and nats.password, or nats.credsFile, and what that user may do.");
  }
  if (/certificate|\btls\b|\bssl\b/i.test(text) || /CERT/.test(codeOf(error) ?? "")) {
    return fail(
      "BadCertificate",
      "Check nats.caFile, nats.certFile and nats.keyFile against the server's TLS settings.",
    );
  }
  if (/jetstream.*not enabled/i.test(text))
    return fail("JetStreamDisabled", "Start nats-server with JetStream on.", "JetStream is not enabled");
  if (/no suitable peers|replicas > 1 not supported/i.test(text)) {
    return fail(
      "TooFewBusServers",
      "Lower nats.replicas, or see that as many NATS servers have joined JetStream's cluster and have disk space.",
    );
  }
  return fail(
    "BusUnreachable",
    "Check that nats-server runs and that nats.servers is its address. With --direct, commands work without it.",
  );
}

/** With `reconnect`, the client redials by itself; services instead start afresh on each connection. */
export async function connectBus(config: Config, name: string, { reconnect = false } = {}): Promise<Bus> {
  // Lets a server keep each user to its own replies. It goes by the user, since the CLI also runs as an agent's.
  const inboxPrefix = `_INBOX.etcdward.${toToken(config.nats.user ?? name)}`;
  try {
    const nats = await connect({
      ...optionsOf(config),
      name: `etcdward-${name}`,
      inboxPrefix,
      reconnect,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
    });
    const options = { timeout: BUS_TIMEOUT_MS, checkAPI: false };
    return {
      nats,
      inboxPrefix,
      streams: jetstream(nats, options),
      manager: await jetstreamManager(nats, options),
      names: busNames(config.cluster),
      config,
      [Symbol.asyncDispose]: () => nats.close(),
    };
  } catch (error) {
    throw busError(error, config);
  }
}

const API_CODES = { streamNotFound: 10_059, streamExists: 10_058, wrongLastSequence: 10_071, writeInFlight: 10_164 };

export const isApiError = (error: unknown, ...kinds: (keyof typeof API_CODES)[]) =>
  error instanceof Error && "code" in error && kinds.some((kind) => API_CODES[kind] === error.code);
