import { isDeepStrictEqual } from "node:util";
import type { Config } from "@etcdward/config";
import { iso, type MemberVerdict } from "@etcdward/contracts";
import { conditionOf, type NodeCondition, toApiTime } from "@etcdward/policy";
import { type Log, repeat, together } from "@etcdward/runtime";
import type { Judge } from "./judge.ts";
import { Nodes, type Node } from "./nodes.ts";

const TYPE = "EtcdMemberReady";
/** Every write to a Node is a write to etcd, so an unchanged condition is renewed only this often. */
const HEARTBEAT_MS = 300_000;
/** How long a Node that needed nothing is left unread, unless its verdict changes. */
const REREAD_MS = 10_000;
const SELECT_EVERY_MS = 5000;

const conditionOn = (node: Node) => node.status?.conditions?.find(({ type }) => type === TYPE);

/** Learns which Nodes to expect, and keeps their condition true to the verdict. Its faults hold up nothing else. */
export class NodeConditions {
  readonly #config: Config;
  readonly #judge: Judge;
  readonly #api: Nodes;
  #checked = new Map<string, { gist: unknown; at: number }>();
  /** Nodes that carried the condition at start. They turn Unknown if the bus never answers. */
  #inherited: string[] | undefined;

  constructor(config: Config, judge: Judge) {
    this.#config = config;
    this.#judge = judge;
    this.#api = new Nodes(config.kubernetes.kubeconfig);
  }

  run(log: Log, stop: AbortSignal) {
    const { nodeSelector, nodeCondition } = this.#config.kubernetes;
    const { interval } = this.#config.health;
    const select = (signal: AbortSignal) =>
      repeat(signal, { what: "listing Nodes", log, everyMs: Math.min(2 * interval, SELECT_EVERY_MS) }, async () => {
        this.#judge.selected = (await this.#api.nodes(nodeSelector ?? "", signal))
          .map(({ metadata }) => metadata.name)
          .sort();
      });
    const write = (signal: AbortSignal) =>
      repeat(
        signal,
        { what: "writing Node conditions", log, everyMs: Math.min(interval, 1000), bell: this.#judge.bell },
        () => this.#round(signal),
      );
    return together(stop, [...(nodeSelector === undefined ? [] : [select]), ...(nodeCondition ? [write] : [])]);
  }

  async #round(signal: AbortSignal) {
    const judge = this.#judge;
    if (!judge.hasOpinion) return;
    const verdicts = new Map<string, MemberVerdict | undefined>(
      judge.status.members.map((verdict) => [verdict.node, verdict]),
    );
    this.#inherited ??= (await this.#api.nodes("", signal)).filter(conditionOn).map(({ metadata }) => metadata.name);
    // A node that is no longer expected must not stay True, or False, for ever.
    for (const node of [...this.#inherited, ...this.#checked.keys()])
      if (!verdicts.has(node)) verdicts.set(node, undefined);
    const outcomes = await Promise.allSettled(
      [...verdicts].map(([node, verdict]) => this.#bringUpToDate(node, verdict, signal)),
    );
    const failed = outcomes.find((outcome) => outcome.status === "rejected");
    if (failed) throw failed.reason;
  }

  async #bringUpToDate(name: string, verdict: MemberVerdict | undefined, signal: AbortSignal) {
    const gist = verdict && [verdict.ready, verdict.reason, verdict.atFault];
    const checked = this.#checked.get(name);
    const rereadMs = verdict ? Math.min(REREAD_MS, 5 * this.#config.health.interval) : Infinity;
    if (checked && isDeepStrictEqual(checked.gist, gist) && performance.now() - checked.at < rereadMs) return;
    const node = await this.#api.node(name, signal);
    const present = node && conditionOn(node);
    const wanted = node && this.#wanted(node, verdict);
    const nowMs = Date.now();
    const isCurrent =
      present?.status === wanted?.status &&
      present?.reason === wanted?.reason &&
      nowMs - Date.parse(present?.lastHeartbeatTime ?? "") < HEARTBEAT_MS;
    if (wanted && !isCurrent) {
      // A MachineHealthCheck counts its timeout from this time, so only a change of status may move it.
      const lastTransitionTime =
        (present?.status === wanted.status && present.lastTransitionTime) || toApiTime(iso(nowMs));
      await this.#api.setCondition(
        name,
        { type: TYPE, ...wanted, lastTransitionTime, lastHeartbeatTime: toApiTime(iso(nowMs)) },
        signal,
      );
    }
    this.#checked.set(name, { gist, at: performance.now() });
  }

  #wanted(node: Node, verdict: MemberVerdict | undefined): NodeCondition | undefined {
    const present = conditionOn(node);
    const judge = this.#judge;
    if (!verdict)
      return present && { status: "Unknown", reason: "Stale", message: "etcdward has no report on this node" };
    const nowMs = Date.now();
    const memory = judge.record?.nodes.find((each) => each.node === verdict.node);
    const history = {
      expectedSinceMs: memory?.expectedSinceMs ?? nowMs,
      voterUntilMs: memory?.voterUntilMs ?? null,
      createdAtMs: Date.parse(node.metadata.creationTimestamp),
      judgedBefore: present !== undefined && present.status !== "Unknown",
    };
    return conditionOf(verdict, history, this.#config.health.joinGrace, nowMs);
  }
}
