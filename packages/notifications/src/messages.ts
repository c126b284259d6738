// What a receiver gets: the CloudEvent itself, or a few lines for Slack.
import { withoutCredentials } from "@etcdward/config";
import { type CloudEvent, formatDuration, iso, type OpenProblem, type ReceiverState } from "@etcdward/contracts";
import { problemEvent } from "@etcdward/policy";
import { toCloudEvent } from "@etcdward/runtime";

export type Message = ReceiverState["unsent"][number];

const WORD_JOINER = "\u2060";
const LONGEST_TEXT = 1500;

/**
 * Slack reads what stands between < and > as a mention or a link. Mattermost and Discord, which take the same
 * messages, also act on a bare @name, so an invisible character breaks that up.
 */
export const asSlackText = (text: string) =>
  text
    .slice(0, LONGEST_TEXT)
    .replace(/[\p{Cc}\u2028\u2029]/gu, " ")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@(?=\w)/g, `@${WORD_JOINER}`);

function linesOf(cluster: string, { problem, atMs, closed }: Message): string[] {
  const { severity, reason, message, remedy, since } = problem;
  if (!closed)
    return [
      `${severity === "critical" ? "CRITICAL" : "Warning"} in etcd cluster ${cluster}: ${reason}`,
      message,
      remedy,
    ];
  const lasted = formatDuration(Math.max(1000, atMs - Date.parse(since)));
  return [`Resolved in etcd cluster ${cluster}, after ${lasted}: ${reason}`, `It was: ${message}`];
}

const scrubbed = (problem: OpenProblem) => ({ ...problem, message: withoutCredentials(problem.message) });

function eventOf(cluster: string, { problem, atMs, closed }: Message): CloudEvent {
  const payload = problemEvent({ problem, closedAtMs: closed ? atMs : null });
  return { ...toCloudEvent({ cluster, service: "health", node: null }, payload), time: iso(atMs) };
}

export function bodyOf(format: "json" | "slack", cluster: string, given: Message) {
  const message = { ...given, problem: scrubbed(given.problem) };
  return format === "slack"
    ? slackBody(linesOf(cluster, message))
    : { type: "application/cloudevents+json", text: JSON.stringify(eventOf(cluster, message)) };
}

const slackBody = (lines: string[]) => ({
  type: "application/json",
  text: JSON.stringify({ text: lines.map(asSlackText).join("\n") }),
});

/** A type of its own, so that no program takes it for a problem. */
export function testBodyOf(format: "json" | "slack", cluster: string, by: string) {
  const message = `This is a test by ${by}. Problems of etcd cluster ${cluster} will be reported here.`;
  if (format === "slack") return slackBody([`Test from etcdward`, message]);
  const event = toCloudEvent(
    { cluster, service: "health", node: null },
    { type: "notification.test", data: { message } },
  );
  return { type: "application/cloudevents+json", text: JSON.stringify(event) };
}
