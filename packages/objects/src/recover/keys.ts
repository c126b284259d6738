// `recover --prefix`: puts back the keys that a plain etcd lacks.
import type { Config } from "@etcdward/config";
import { messageOf, type RecoverResult } from "@etcdward/contracts";
import { EtcdClient, openRelay } from "@etcdward/etcd";
import { abortable } from "@etcdward/runtime";
import { Etcd3 } from "etcd3";
import { REGISTRY } from "../encoding/kinds.ts";
import { nameOfKey, type State } from "../look/backup.ts";
import type { Running } from "./carry-out.ts";

const TIMEOUT_MS = 10_000;

type Outcome = Pick<RecoverResult, "outcome" | "reason" | "message" | "remedy">;

function connect({ username, password }: Config["etcd"], socket: string): Etcd3 {
  return new Etcd3({
    hosts: `unix:${socket}`,
    ...(username && password && { auth: { username, password: password() } }),
    grpcOptions: { "grpc.enable_http_proxy": 0, "grpc.max_receive_message_length": -1 },
    defaultCallOptions: () => ({ deadline: Date.now() + TIMEOUT_MS }),
  });
}

/** One transaction, so that a key which somebody writes meanwhile is not overwritten. It is safe to send twice. */
async function putIfAbsent(client: Etcd3, key: Buffer, value: Buffer, dryRun: boolean): Promise<Outcome> {
  const { succeeded, responses } = await client.kv.txn({
    compare: [{ key, target: "Create", result: "Equal", create_revision: 0 }],
    success: dryRun ? [] : [{ request_put: { key, value } }],
    failure: [{ request_range: { key } }],
  });
  if (succeeded) return { outcome: "created", reason: "Selected" };
  return responses[0]?.response_range.kvs[0]?.value.equals(value)
    ? { outcome: "exists", reason: "AlreadyThere" }
    : { outcome: "exists", reason: "Differs", message: "left as it is, though its value differs" };
}

export async function recoverKeys(settings: Config["etcd"], state: State, running: Running): Promise<RecoverResult[]> {
  const { dryRun, onResult, signal } = running;
  // Our own client says in plain words why etcd cannot be reached.
  using probe = new EtcdClient(settings);
  await probe.status(signal);
  await using relay = await openRelay(settings);
  const client = connect(settings, relay.path);
  using _ = { [Symbol.dispose]: () => client.close() };
  const results: RecoverResult[] = [];
  let outage: Outcome | undefined;
  const fail = async (error: unknown): Promise<Outcome> => {
    signal.throwIfAborted();
    const failed: Outcome = {
      outcome: "failed",
      reason: "EtcdFailed",
      message: messageOf(error),
      remedy: "Deal with that, and run the same command again.",
    };
    await probe.read("linearizable", signal).catch((cause: unknown) => {
      if (!/permission denied/.test(messageOf(cause))) outage = failed;
    });
    return failed;
  };
  for (const [key, stored] of [...state.keys].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const outcome: Outcome = key.startsWith(REGISTRY)
      ? { outcome: "skipped", reason: "KubernetesKey", message: "only the API server may write there" }
      : stored.isLeased
        ? { outcome: "skipped", reason: "Leased", message: "it had a lease, and without one would never expire" }
        : (outage ??
          (await abortable(putIfAbsent(client, Buffer.from(key, "latin1"), state.read(stored), dryRun), signal).catch(
            fail,
          )));
    const result = { ...nameOfKey(key), ...outcome };
    results.push(result);
    onResult(result);
  }
  return results;
}
