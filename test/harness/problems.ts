// Follows the problems of one system through every place that shows them. It asserts, and so is not in index.ts.
import { dirname } from "node:path";
import { expect, vi } from "vitest";
import { startEtcd } from "./etcd.ts";
import { ETCDWARD, Host, merge } from "./etcdward.ts";
import { firstPass, QUIET, startSystem } from "./system.ts";
import { startWebhook } from "./webhook.ts";

export const eventually = (check, timeout = 90_000) => vi.waitFor(check, { timeout, interval: 300 });

/** What stands between backticks in a problem's remedy. */
export const commandsOf = ({ remedy }) => Array.from(remedy.matchAll(/`([^`]+)`/g), ([, command]) => command);

/** Gives the command to a shell on that host, and fails unless it succeeds. */
export function runAsPrinted(host, command, env = {}) {
  const PATH = `${dirname(ETCDWARD)}:${host.world.env.PATH}`;
  return host.world.must("/bin/sh", ["-c", command], { PATH, ETCDWARD_CONFIG: host.configFile, ...env });
}

/** For a remedy that says to start a service. */
export const serveAsPrinted = (host, problem) => host.serve(/^etcdward serve (\w+)$/.exec(commandsOf(problem)[0])[1]);

const labelsOf = ({ id, reason, severity }) => ({ id, reason, severity });
const essenceOf = (problem) => ({ ...labelsOf(problem), since: problem.since });

async function problemsInMetrics(health) {
  const lines = (await health.text("/metrics")).matchAll(/^etcdward_problem\{(.*)\} 1$/gm);
  const pairsOf = (labels) => Array.from(labels.matchAll(/(\w+)="(.*?)"/g), (pair) => pair.slice(1));
  return Array.from(lines, ([, labels]) => labelsOf(Object.fromEntries(pairsOf(labels))));
}

/** `scene` has the `health` service, a `webhook`, and the `host` on which commands run. A test may replace any. */
function follow(scene) {
  const opened = [];
  const told = (type) => scene.webhook.bodies.filter((body) => body.type === `io.etcdward.problem.${type}`);
  const listed = async () => (await scene.health.json("/api/v1/status")).problems;

  /** `isDirect` is for when the CLI has no bus, and so no memory of when a problem began. */
  async function shownEverywhere(expected, { isDirect = false, timeout = undefined } = {}) {
    await eventually(async () => expect(await listed()).toMatchObject(expected), timeout);
    return eventually(async () => {
      const [problems, status] = [await listed(), await scene.host.run("status")];
      const code = expected.some(({ severity }) => severity === "critical") ? 3 : 0;
      expect(status).toMatchObject({ code, problems: expected });
      const compared = isDirect ? labelsOf : essenceOf;
      expect(status.problems.map(compared)).toEqual(problems.map(compared));
      const page = await scene.health.json("/api/v1/overview");
      expect(page.problems).toMatchObject(expected);
      expect(page.problems.map(essenceOf)).toEqual(problems.map(essenceOf));
      expect(await problemsInMetrics(scene.health)).toEqual(problems.map(labelsOf));
      return problems;
    });
  }

  return Object.assign(scene, {
    listed,
    /** Waits until this is the only problem everywhere, and the webhook has been told. `says` is in its message. */
    async opens({ says, ...labels }, options = {}) {
      const [problem] = await shownEverywhere([{ ...labels, message: expect.stringMatching(says) }], options);
      opened.push(essenceOf(problem));
      await eventually(() => expect(told("opened").map(({ data }) => essenceOf(data))).toEqual(opened));
      return problem;
    },
    closes: (options = {}) => shownEverywhere([], options),
    /** The end of a test: nothing is open, and each problem, and no other, has opened once and closed once. */
    async allClear({ isBusWiped = false } = {}) {
      await shownEverywhere([]);
      const startsOf = (bodies) => bodies.map(({ data }) => `${data.id} ${data.since}`).sort();
      await eventually(() => expect(startsOf(told("closed"))).toEqual(startsOf(told("opened"))));
      expect(told("opened").map(({ data }) => essenceOf(data))).toEqual(opened);
      const namesOf = (events) => events.map(({ id, type, data }) => `${data.id} ${type} ${id}`).sort();
      const events = namesOf(await scene.host.events("problem."));
      expect(events).toEqual(namesOf(isBusWiped ? told("closed") : scene.webhook.bodies));
    },
  });
}

const settingsFor = (webhook, member) => ({
  health: { interval: "1s" },
  etcd: { endpoint: member.endpoint, ...member.options.tls },
  notifications: { ops: { url: webhook.url, after: "0s" } },
});

/** The three services apart, as `startSystem` gives them. Commands run on the first node. */
export async function startScene(world, { etcd = {}, settings = {}, ...options } = {}) {
  const [webhook, members] = await Promise.all([startWebhook(world), startEtcd(world, etcd)]);
  const shared = merge(settingsFor(webhook, members[0]), settings);
  const system = await startSystem(world, { ...options, etcd: members, settings: shared });
  return follow(Object.assign(system, { webhook, host: system.nodes[0] }));
}

/** One member under `serve standalone`, for problems that wait for nothing. `prepare` runs before the service starts. */
export async function startLoneScene(world, { etcd = {}, settings = {}, env = {}, prepare = async (_scene) => {} }) {
  const [webhook, [member]] = await Promise.all([startWebhook(world), startEtcd(world, etcd)]);
  // However slowly a busy machine restarts the member, that is not what these tests are about.
  const own = { node: member.name, health: { staleAfter: "1m" } };
  const host = new Host(world, merge(QUIET, settingsFor(webhook, member), own, settings));
  const scene = follow({
    member,
    host,
    webhook,
    async restart(changes = {}) {
      await scene.health?.stop();
      scene.health = await host.configure(changes).serve("standalone", { env });
      await firstPass(scene.health);
    },
  });
  await prepare(scene);
  await scene.restart();
  return scene;
}
