// What goes on while the faults strike: writes to etcd, and an operator who never rests.
import { setTimeout as pause } from "node:timers/promises";
import { seeded } from "../harness/seeded.ts";
import { NODES } from "./plan.ts";

const COMMANDS_AT_ONCE = 3;
const LONGEST_COMMAND_MS = 40_000;

export async function writeToEtcd({ members }, history, signal) {
  const clients = members.map((member) => member.client());
  for (let n = 0; !signal.aborted; n++, await pause(100)) {
    const [client, key] = [clients[n % 3], `/registry/chaos/${n % 50}`];
    const write = n % 7 === 0 ? client.delete().prefix(key) : client.put(key).value(`${n} `.repeat(40));
    await write
      .options({ deadline: Date.now() + 1000 })
      .exec()
      .then(
        () => history.writes++,
        () => {},
      );
  }
  for (const client of clients) client.close();
}

export async function runCommand({ operator, nodes, commands }, history, args, node = undefined) {
  const record = { args, from: Date.now() };
  history.commands.push(record);
  const process = (node ? nodes[node].host : operator).start([...args, "--json"]);
  commands.add(process);
  using _ = setTimeout(() => process.signal("SIGKILL"), LONGEST_COMMAND_MS);
  record.code = await process.exited;
  commands.delete(process);
  Object.assign(record, {
    until: Date.now(),
    stderr: process.stderr,
    output: await Promise.try(() => JSON.parse(process.stdout)).catch(() => ({})),
  });
}

export async function operate(stage, history, seed, signal) {
  const { below, pick } = seeded(`commands ${seed}`);
  const running = new Set();
  const stored = (series) =>
    history.copies
      .filter((copy) => copy.holder === null && !copy.goneAt && copy.name.startsWith(series))
      .map(({ name }) => name);
  let requests = 0;
  // An id is often used again, from another side.
  const save = () => [
    "save",
    "--request-id",
    `request-${below(3) === 0 ? requests - below(Math.min(requests, 4)) : ++requests}`,
    "--timeout",
    "10s",
  ];
  const pinned = [];
  const choices = [
    () => [save()],
    () => [save()],
    () => [[...save(), "--direct"], pick(NODES)],
    // The oldest, which retention is about to take.
    () =>
      stored("scheduled")[0] &&
      pinned.push(pick(stored("scheduled").slice(pinned.length, pinned.length + 4)) ?? stored("scheduled")[0]) && [
        ["pin", pinned.at(-1)],
      ],
    () => pinned.length > 3 && [["unpin", pinned.shift()]],
    () => stored("on-demand")[0] && [["delete", pick(stored("on-demand"))]],
    () => [["prune", "--series", "on-demand"]],
    () => [["prune", "--direct"], pick(NODES)],
    () => [["copy", "--to", pick(["s3", "nas"])], pick(NODES)],
    () => [["verify", "latest"]],
  ];
  for (; !signal.aborted; await pause(800 + below(1200))) {
    const command = running.size < COMMANDS_AT_ONCE && pick(choices)();
    if (!command) continue;
    const done = runCommand(stage, history, ...command).finally(() => running.delete(done));
    running.add(done);
  }
  await Promise.all(running);
}
