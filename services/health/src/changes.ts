import type { Alarm, EventPayload, NodeMemory, StatusOutput, VerdictRecord } from "@etcdward/contracts";

/** What is kept of a verdict: enough to tell what the next one changes, and how long each node has been around. */
export function toRecord(
  status: StatusOutput,
  last: VerdictRecord | undefined,
  selected: string[],
  nowMs: number,
): VerdictRecord {
  const nodes = status.members.map(({ node, id, ready, reason, learner }): NodeMemory => {
    const before = last?.nodes.find((each) => each.node === node);
    const voter = reason === "NotAMember" ? false : id === null ? (before?.voter ?? false) : !learner;
    const voterUntilMs = voter ? null : before?.voter ? nowMs : (before?.voterUntilMs ?? null);
    return {
      node,
      lastId: id ?? before?.lastId ?? null,
      ready,
      reason,
      voter,
      expectedSinceMs: before?.expectedSinceMs ?? nowMs,
      voterUntilMs,
    };
  });
  // With nobody to ask, an alarm is not known to have cleared.
  const alarmsKnown = status.quorum === true || status.alarms.length > 0;
  const alarms = alarmsKnown
    ? status.alarms.map(({ alarm, memberId, node }) => ({ memberId, alarm, node }))
    : (last?.alarms ?? []);
  return {
    version: 1,
    quorum: status.quorum,
    writable: status.writable,
    healthy: status.healthy,
    nodes,
    alarms,
    selected,
  };
}

export function changesBetween(
  last: VerdictRecord | undefined,
  next: VerdictRecord,
  status: StatusOutput,
): { node: string | null; payload: EventPayload }[] {
  const changes: ReturnType<typeof changesBetween> = [];
  for (const { node, id, ready, live, reason, message } of status.members) {
    const before = last?.nodes.find((each) => each.node === node);
    if (before?.ready === ready && before.reason === reason) continue;
    changes.push({
      node,
      payload: {
        type: "health.changed",
        data: { id, ready, live, reason, message, previousReason: before?.reason ?? null },
      },
    });
  }
  const { healthy, quorum, writable } = next;
  if (healthy !== last?.healthy || quorum !== last.quorum || writable !== last.writable) {
    const reason = healthy
      ? "Healthy"
      : quorum === null
        ? "Stale"
        : !quorum
          ? "NoQuorum"
          : !writable
            ? "Alarm"
            : "Degraded";
    changes.push({ node: null, payload: { type: "health.changed", data: { healthy, quorum, writable, reason } } });
  }
  const lacking = <T extends Alarm>(these: T[], those: Alarm[]) =>
    these.filter((a) => !those.some((b) => a.alarm === b.alarm && a.memberId === b.memberId));
  const alarmEvents = [
    ["alarm.raised", lacking(next.alarms, last?.alarms ?? [])],
    ["alarm.cleared", lacking(last?.alarms ?? [], next.alarms)],
  ] as const;
  for (const [type, alarms] of alarmEvents) {
    for (const { node, alarm, memberId } of alarms)
      changes.push({ node, payload: { type, data: { alarm, memberId, reason: alarm } } });
  }
  return changes;
}
