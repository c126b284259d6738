import { BusLink, busError, CatalogReader } from "@etcdward/bus";
import { configError, type MemberVerdict } from "@etcdward/contracts";
import { Notifier } from "@etcdward/notifications";
import { together } from "@etcdward/runtime";
import { answerProbe, type Metrics, type Service, type ServiceContext } from "@etcdward/service";
import { Judge } from "./judge.ts";
import { servePage } from "./page/routes.ts";

function registerMetrics(metrics: Metrics, judge: Judge) {
  const asNumber = (value: boolean | number | null | undefined) =>
    value === null || value === undefined ? undefined : Number(value);
  const perMember = (name: string, help: string, read: (member: MemberVerdict) => boolean | number | null) =>
    metrics.gauge(name, help, ["node"], () =>
      judge.status.members.flatMap((member) =>
        read(member) === null ? [] : [[{ node: member.node }, Number(read(member))]],
      ),
    );
  perMember(
    "member_ready",
    "1 only on fresh evidence that the member is a working voter.",
    ({ ready }) => ready === true,
  );
  perMember("db_quota_used_ratio", "The database's size against its quota.", ({ dbSize, quota }) =>
    dbSize && quota ? dbSize / quota : null,
  );
  metrics.gauge("member_reason", "1 for the reason behind each node's verdict.", ["node", "reason"], () =>
    judge.status.members.map(({ node, reason }) => [{ node, reason }, 1]),
  );
  metrics.gauge("problem", "1 for each open problem.", ["id", "reason", "severity"], () =>
    judge.status.problems.map(({ id, reason, severity }) => [{ id, reason, severity }, 1]),
  );
  metrics.gauge("problems", "How many problems are open.", ["severity"], () => {
    const { problems } = judge.status;
    const count = (severity: string) => problems.filter((problem) => problem.severity === severity).length;
    return ["critical", "warning"].map((severity) => [{ severity }, count(severity)]);
  });
  metrics.gauge(
    "changes_recorded_until_timestamp_seconds",
    "Every write before this time is in a destination.",
    [],
    () => {
      const { recordedUntil } = judge.status.backup;
      return recordedUntil ? Date.parse(recordedUntil) / 1000 : undefined;
    },
  );
  metrics.gauge(
    "changes_unrecorded_seconds",
    "How long the oldest write that is in no destination has waited.",
    [],
    () => asNumber(judge.status.backup.unrecordedSeconds),
  );
  metrics.gauge("cluster_quorum", "Whether the cluster has quorum; absent when unknown.", [], () =>
    asNumber(judge.status.quorum),
  );
  metrics.gauge("cluster_writable", "Whether it has quorum and no alarm; absent when unknown.", [], () =>
    asNumber(judge.status.writable),
  );
  metrics.gauge("cluster_fault_tolerance", "How many more voters can fail.", [], () =>
    asNumber(judge.status.faultTolerance),
  );
  metrics.gauge("backup_overdue", "1 when the cluster has no sound, reachable snapshot for a slot.", [], () =>
    judge.isBlind ? undefined : asNumber(judge.backup?.overdue),
  );
  metrics.gauge(
    "backup_last_stored_timestamp_seconds",
    "When the cluster's newest sound, reachable snapshot was taken.",
    [],
    () => (judge.backup?.lastStoredAt ? Date.parse(judge.backup.lastStoredAt) / 1000 : undefined),
  );
}

export function createHealth({ config, log, metrics, http }: ServiceContext): Service {
  if (config.nats.servers.length === 0)
    throw configError(
      "the health service needs a bus, and nats.servers is not set",
      "Set nats.servers, or run `etcdward serve standalone`.",
    );
  const link = new BusLink(config, "health", log);
  const judge = new Judge(config, log, link);
  let session: { catalog: CatalogReader; signal: AbortSignal } | undefined;

  const notifier = new Notifier(config, log, {
    bus: () => link.bus,
    // Asking also lets the judge notice an outage of the bus that nobody else asks about.
    problems: () =>
      judge.hasOpinion ? { open: judge.status.problems, isWhole: !judge.isBlind, nowMs: judge.nowMs } : undefined,
  });

  registerMetrics(metrics, judge);
  metrics.gauge("notifications_unsent", "Messages that a receiver has not accepted yet.", ["receiver"], () =>
    notifier.backlogs.map(({ receiver, unsent }) => [{ receiver }, unsent]),
  );
  servePage(http, { config, log, judge, link });
  http.get("/api/v1/status", (context) => context.json(judge.status));
  http.get("/api/v1/snapshots", async (context) => {
    try {
      if (!session) throw new Error("not connected");
      return context.json(await session.catalog.list(session.signal));
    } catch (error) {
      throw busError(error, config);
    }
  });
  http.get("/cluster/readyz", (context) => {
    const { quorum, writable, alarms } = judge.status;
    const noQuorum = quorum ? undefined : quorum === null ? "Stale" : "NoQuorum";
    const raised = [...new Set(alarms.map(({ alarm }) => alarm))].join(", ");
    return answerProbe(context, {
      quorum: () => noQuorum,
      writable: () => (writable ? undefined : raised || noQuorum),
    });
  });
  http.get("/nodes/:node/readyz", (context) => {
    const verdict = judge.status.members.find(({ node }) => node === context.req.param("node"));
    return answerProbe(context, { member: () => (verdict?.ready ? undefined : (verdict?.reason ?? "UnknownNode")) });
  });

  return {
    readiness: { bus: () => link.problem, verdict: () => (judge.isBlind ? "none yet" : undefined) },
    async run(stop) {
      const follow = (signal: AbortSignal) =>
        link.run(signal, async (bus, connected) => {
          session = { catalog: new CatalogReader(bus), signal: connected };
          await judge.follow(bus, session.catalog, connected).finally(() => (session = undefined));
        });
      const { nodeCondition, nodeSelector } = config.kubernetes;
      await notifier.load();
      judge.inherited = notifier.lastKnownOpen;
      // The bus is left last, so that the next replica finds there what this one has sent, and need not outwait it.
      const followAndNotify = (signal: AbortSignal) =>
        together(new AbortController().signal, [follow, (own) => notifier.run(AbortSignal.any([signal, own]))]);
      const loops = [followAndNotify];
      if (!nodeCondition && nodeSelector === undefined) return together(stop, loops);
      // The Kubernetes client is large, and loaded only when it is used.
      const conditions = new (await import("./node-conditions.ts")).NodeConditions(config, judge);
      return together(stop, [...loops, (signal) => conditions.run(log, signal)]);
    },
  };
}
