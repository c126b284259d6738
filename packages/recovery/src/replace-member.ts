// `member replace`: look at the member list, take the one next step, and look again.
import { join } from "node:path";
import type { Config } from "@etcdward/config";
import {
  type EtcdMember,
  type Failure,
  formatDuration,
  hasReason,
  Identity,
  messageOf,
  OperatorError,
  Replacement,
  type ReplaceOutput,
  shellWord,
  toToken,
} from "@etcdward/contracts";
import { regainQuorumSteps, rejoinSteps, startLearnerSteps } from "@etcdward/distribution";
import { EtcdClient, surveyMembers } from "@etcdward/etcd";
import { type NodeContext, saveSnapshot } from "@etcdward/node";
import { isQuorumGone, planReplacement, type ReplacementStep, type SeenMember } from "@etcdward/policy";
import { readDocument, sleep, writeDocument } from "@etcdward/runtime";

const POLL_MS = 500;
/** A run that goes on within this time takes no second snapshot. */
const FRESH_SNAPSHOT_MS = 3_600_000;
/** Once under way, a refusal has to last this long to count: members come and go for moments as the list changes. */
const PATIENCE_MS = 20_000;
/** etcd's words for "not yet", and for a step that has been taken already. */
const TRY_AGAIN =
  /unhealthy cluster|in sync with leader|member not found|already exist|can only promote a learner|not capable/;

const MAY_PASS = ["NoQuorum", "VoterUnhealthy", "EtcdUnreachable", "EtcdTimeout", "TurnHeld"];
const SAVED_BEFORE = ["remove", "add", "handOver"];
const SHARES = { none: "all", kubeadm: "removal", k3s: "none", rke2: "none", talos: "none" } as const;

export interface Replace {
  node: string;
  knownId: string | undefined;
  peerUrls: string[] | undefined;
  dryRun: boolean;
  timeoutMs: number;
  /** Asked once, before the first change. It throws to decline. */
  confirm(plan: string[]): Promise<void>;
  /** Keeps the agents from defragmenting, for a while after each call. `voterId` is a member that stays. */
  holdDefragmentation(voterId: string): Promise<void>;
  onStep(text: string): void;
  /** What the person has to do for the wait to end. */
  onWaiting(steps: string[]): void;
}

type Survey = Awaited<ReturnType<typeof surveyMembers>>;

function planInWords({ distribution }: Config, node: string, step: ReplacementStep, peerUrls: string[] | undefined) {
  const old = step.kind === "remove" ? step.member : undefined;
  const isOurs = distribution === "none";
  return [
    SAVED_BEFORE.includes(step.kind) && "take a snapshot",
    old && `remove the dead member ${old.name || node} (${old.id})`,
    isOurs && (old ?? step.kind === "add") && `add a learner at ${(peerUrls ?? old?.peerUrls)?.join(",")}`,
    isOurs
      ? "promote it, once you have started it and it has caught up"
      : `leave the rest to ${distribution}, and print its steps`,
  ].filter((each) => typeof each === "string");
}

/** Through whichever voter answered, since this node's own member may be the dead one. */
async function saveFirst(context: NodeContext, voter: Config["etcd"], signal: AbortSignal) {
  const through = { ...context, config: { ...context.config, etcd: voter }, connect: () => new EtcdClient(voter) };
  const result = await saveSnapshot(
    through,
    { id: crypto.randomUUID(), series: "before-replace", force: true },
    signal,
  );
  const { snapshot, outcome, reason = "Failed", message = outcome, remedy = "" } = result;
  if (!snapshot || outcome === "failed")
    throw new OperatorError(`no member was changed, since no snapshot could be taken first: ${message}`, {
      reason,
      remedy,
    });
  return {
    snapshot,
    warning: outcome === "stored" ? undefined : { reason, message: `${snapshot} is ${outcome}: ${message}`, remedy },
  };
}

function orphanedAlarms({ alarms, members }: Survey, leaving?: string): Failure[] {
  return alarms
    .filter(({ memberId }) => memberId === leaving || !members.some(({ id }) => id === memberId))
    .map(({ alarm }) => ({
      reason: "OrphanedAlarm",
      message: `the old member's ${alarm} alarm outlasts it, and blocks all writes`,
      remedy: "Once `etcdctl alarm list` shows no other, run `etcdctl alarm disarm`.",
    }));
}

const survivorOf = ({ members, voterId }: Survey) => members.find(({ id }) => id === voterId) as SeenMember;
const asError = (failure: Failure) => new OperatorError(failure.message, failure);

interface Look {
  seen: Survey;
  step: ReplacementStep;
}

/** One run of the command. */
class Run {
  readonly output: ReplaceOutput;
  readonly #context: NodeContext;
  readonly #job: Replace;
  readonly #signal: AbortSignal;
  readonly #file: string;
  #memory: Replacement = { version: 1 };
  #known: EtcdMember[] = [];
  #isAnnounced = false;

  constructor(context: NodeContext, job: Replace, signal: AbortSignal) {
    [this.#context, this.#job, this.#signal] = [context, job, signal];
    this.#file = join(context.layout.replacements, `${toToken(job.node)}.json`);
    this.output = { node: job.node, outcome: "waiting", dryRun: job.dryRun, actions: [], nextSteps: [], warnings: [] };
  }

  /** Both are only hints: the member list decides. */
  async recall() {
    this.#memory = (await readDocument(this.#file, Replacement).catch(() => undefined)) ?? this.#memory;
    this.#known = (await readDocument(this.#context.layout.identity, Identity).catch(() => undefined))?.members ?? [];
  }

  #remember = (facts: Partial<Replacement>) => writeDocument(this.#file, Object.assign(this.#memory, facts));

  #did(action: string) {
    this.output.actions.push(action);
    this.#job.onStep(action);
  }

  async look(): Promise<Look> {
    const [{ config }, { node, knownId, peerUrls }] = [this.#context, this.#job];
    const seen = await surveyMembers(config.etcd, this.#known, this.#signal);
    const replacing = { node, knownId, peerUrls, newId: this.#memory.newId, share: SHARES[config.distribution] };
    const step = planReplacement(seen, replacing);
    const isUnknown = step.kind === "refuse" && step.failure.reason === "UnknownNode";
    return { seen, step: isUnknown ? planReplacement(seen, { ...replacing, peerUrls: this.#memory.peerUrls }) : step };
  }

  /** Says whether it took one. A new replacement of the same node must not lean on the last one's. */
  async #saveIfDue({ seen, step }: Look): Promise<boolean> {
    const oldId = "member" in step ? step.member?.id : undefined;
    const { savedAtMs = 0, oldId: savedFor, snapshot: earlier } = this.#memory;
    this.output.snapshot ??= earlier;
    const isFresh = Date.now() - savedAtMs < FRESH_SNAPSHOT_MS && (oldId === undefined || oldId === savedFor);
    if (isFresh || !SAVED_BEFORE.includes(step.kind)) return false;
    const { snapshot, warning } = await saveFirst(this.#context, seen.voter, this.#signal);
    await this.#remember({ snapshot, savedAtMs: Date.now(), oldId, newId: undefined });
    Object.assign(this.output, { snapshot, warnings: warning ? [warning] : [] });
    this.#did(`took the snapshot ${snapshot}`);
    return true;
  }

  #announce(learner: SeenMember, { members }: Survey) {
    if (this.#isAnnounced) return;
    const { node } = this.#job;
    const again = `Start etcd on ${node} again, on the data that it has. If that is lost too, run \`etcdctl member remove ${learner.id}\`, and then this again.`;
    const named = { ...learner, name: this.#memory.name ?? node };
    this.output.nextSteps = learner.name ? [again] : startLearnerSteps(this.#context.config, node, named, members);
    this.#job.onWaiting(this.output.nextSteps);
    this.#isAnnounced = true;
  }

  /** Takes the one step. Gives the output if that was the last. */
  async take({ seen, step }: Look): Promise<ReplaceOutput | undefined> {
    const [job, signal] = [this.#job, this.#signal];
    const end = (facts: Partial<ReplaceOutput>, leaving?: string) => ({
      ...this.output,
      ...facts,
      warnings: [...this.output.warnings, ...orphanedAlarms(seen, leaving)],
    });
    if (step.kind === "refuse") throw asError(step.failure);
    if (step.kind === "done") return end({ outcome: "replaced", memberId: step.member.id, nextSteps: [] });
    await job.holdDefragmentation(seen.voterId);
    // A snapshot takes time, in which the member may come back, so another look follows.
    if (await this.#saveIfDue({ seen, step })) return undefined;
    using leader = new EtcdClient(seen.leader);
    switch (step.kind) {
      case "handOver": {
        const nextSteps = rejoinSteps(this.#context.config, job.node, step.member, survivorOf(seen));
        return end({ outcome: "handed-over", nextSteps }, step.member?.id);
      }
      case "remove":
        // First, since the list forgets the member's name and address with it.
        await this.#remember({
          name: step.member.name || this.#memory.name,
          peerUrls: job.peerUrls ?? step.member.peerUrls,
        });
        await leader.removeMember(step.member.id, signal);
        this.#did(`removed the member ${step.member.id}`);
        return undefined;
      case "add":
        await this.#remember({ peerUrls: step.peerUrls });
        await leader.addLearner(step.peerUrls, signal);
        this.#did(`added a learner at ${step.peerUrls.join(",")}`);
        return undefined;
      default:
        if (this.#memory.newId !== step.member.id) await this.#remember({ newId: step.member.id });
        if (step.kind === "awaitStart") {
          this.#announce(step.member, seen);
          return undefined;
        }
        await leader.promote(step.member.id, signal);
        this.#did(`promoted the member ${step.member.id} to a voter`);
        return undefined;
    }
  }
}

/** Steps until it is done, or until the time for waiting is up. */
async function carryOn(run: Run, { node, timeoutMs }: Replace, signal: AbortSignal): Promise<ReplaceOutput> {
  const deadline = performance.now() + timeoutMs;
  for (let movedAt = performance.now(); ; await sleep(POLL_MS, signal)) {
    signal.throwIfAborted();
    let waitingFor: string | undefined;
    try {
      const look = await run.look();
      const output = await run.take(look);
      if (output) return output;
      if (look.step.kind === "awaitStart") waitingFor = "its new member has not started";
      movedAt = performance.now();
    } catch (error) {
      signal.throwIfAborted();
      waitingFor = messageOf(error);
      // Catching up takes as long as the database is large.
      if (TRY_AGAIN.test(waitingFor)) movedAt = performance.now();
      else if (!hasReason(error, ...MAY_PASS) || performance.now() - movedAt > PATIENCE_MS) throw error;
    }
    if (waitingFor === undefined || performance.now() < deadline) continue;
    const timeout = {
      reason: "Timeout",
      message: `the replacement of ${node} is not finished after ${formatDuration(timeoutMs)}: ${waitingFor}`,
      remedy: `Run \`etcdward member replace ${shellWord(node)}\` again, which goes on from here.`,
    };
    return { ...run.output, warnings: [...run.output.warnings, timeout] };
  }
}

export async function replaceMember(context: NodeContext, job: Replace, signal: AbortSignal): Promise<ReplaceOutput> {
  const { config } = context;
  const run = new Run(context, job, signal);
  await run.recall();
  let look = await run.look();
  // The dead member may have been the leader, and the others need a moment to choose another.
  const isElecting = ({ seen, step }: Look) =>
    step.kind === "refuse" && step.failure.reason === "NoQuorum" && !isQuorumGone(seen);
  for (
    const until = performance.now() + PATIENCE_MS;
    isElecting(look) && performance.now() < until;
    look = await run.look()
  )
    await sleep(POLL_MS, signal);
  const { seen, step } = look;
  if (step.kind === "refuse" && isQuorumGone(seen)) {
    const others = seen.members.filter(({ id }) => id !== seen.voterId);
    const nextSteps = regainQuorumSteps(config, survivorOf(seen), others);
    return { ...run.output, outcome: "refused", error: step.failure, nextSteps };
  }
  if (step.kind === "refuse") throw asError(step.failure);

  const plan = planInWords(config, job.node, step, step.kind === "add" ? step.peerUrls : job.peerUrls);
  if (job.dryRun && step.kind !== "done") {
    const old = "member" in step ? step.member : undefined;
    const nextSteps = config.distribution === "none" ? [] : rejoinSteps(config, job.node, old, survivorOf(seen));
    return { ...run.output, outcome: "planned", actions: plan, nextSteps };
  }
  if (step.kind !== "done" && step.kind !== "handOver") await job.confirm(plan);
  return (step.kind === "done" && (await run.take(look))) || carryOn(run, job, signal);
}
