// Problems with what etcdward runs on: disks, clocks, certificates, the bus and the reconciler.
import { formatDuration, formatSize, iso, toToken } from "@etcdward/contracts";
import {
  type Finding,
  freshReports,
  listed,
  restartGraceMs,
  type Rule,
  sentence,
  type Situation,
  timeOf,
} from "./finding.ts";

export const BUS = "bus";
export const CERTIFICATES = "certificates";
const LARGEST_SKEW_MS = 60_000;
const CERTIFICATE_NOTICE_MS = 28 * 86_400_000;

export const diskProblems: Rule = (situation) => {
  const reports = freshReports(situation).filter(({ facts }) => facts?.disk);
  const tight = reports.flatMap(({ node, facts, observation }) => {
    const { folder = "", freeBytes = 0, reserveBytes = 0 } = facts?.disk ?? {};
    const dbSize = observation?.status?.dbSize ?? 0;
    const wantedBytes = reserveBytes + Math.max(reserveBytes / 2, 2 * dbSize);
    const isFull = freeBytes < reserveBytes + dbSize;
    return freeBytes < wantedBytes ? { node, folder, freeBytes, reserveBytes, wantedBytes, isFull } : [];
  });
  return tight.map(({ node, folder, freeBytes, reserveBytes, wantedBytes, isFull }) => ({
    id: `disk/${toToken(node)}`,
    reason: "DiskNearlyFull",
    severity: "warning",
    message: `The disk of ${node} has ${formatSize(freeBytes)} free in ${folder}, and ${formatSize(reserveBytes)} is held in reserve. ${isFull ? "Snapshots are refused there." : "Soon a snapshot will not fit."}`,
    remedy: `Free at least ${formatSize(Math.ceil(1.05 * (wantedBytes - freeBytes)))} there, or lower snapshot.diskReserve. A lower retention.local keeps fewer snapshots on that disk.`,
    stopsBackups: tight.filter((each) => each.isFull).length === reports.length,
  }));
};

/** Which of two clocks is wrong cannot be known, so it says only how they differ. */
export const clockProblems: Rule = (situation) => {
  const clocks = [
    ...freshReports(situation).map(({ node, facts }) => ({ whose: node, aheadMs: facts?.clockAheadMs ?? 0 })),
    ...situation.destinations.map(({ name, clockAheadMs = 0 }) => ({
      whose: `destination ${name}`,
      aheadMs: clockAheadMs,
    })),
  ].filter(({ aheadMs }) => Math.abs(aheadMs) > LARGEST_SKEW_MS);
  if (clocks.length === 0) return [];
  const reference = situation.services ? "the bus's" : "this machine's";
  const differences = clocks.map(({ whose, aheadMs }) => {
    const by = formatDuration(Math.round(Math.abs(aheadMs) / 60_000) * 60_000);
    return `the clock of ${whose} is ${by} ${aheadMs > 0 ? "ahead of" : "behind"} ${reference}`;
  });
  return [
    {
      id: "clock",
      reason: "ClockSkew",
      severity: "warning",
      message: `${sentence(listed(differences))} Schedules run at the wrong time, and snapshots get the wrong date.`,
      remedy:
        "Compare `date -u` on those machines with the true time, and turn on time synchronisation where it is wrong, as with `timedatectl set-ntp true`.",
      stopsBackups: true,
    },
  ];
};

export const certificateProblems: Rule = (situation) => {
  const { nowMs } = situation.evidence;
  const expiring = freshReports(situation)
    .flatMap(({ node, observation }) => (observation?.certificates ?? []).map((each) => ({ node, ...each })))
    .filter(({ expiresAt }) => Date.parse(expiresAt) < nowMs + CERTIFICATE_NOTICE_MS)
    .sort((a, b) => Date.parse(a.expiresAt) - Date.parse(b.expiresAt));
  const [first] = expiring;
  if (!first) return [];
  const hasExpired = first.expiresAt <= iso(nowMs);
  const others = expiring.slice(1).map(({ node, what }) => `${what} on ${node}`);
  return [
    {
      id: CERTIFICATES,
      // Its own reason, so that whoever was warned weeks ago hears of it again.
      reason: hasExpired ? "CertificateExpired" : "CertificateExpiring",
      severity: hasExpired ? "critical" : "warning",
      message: `On ${first.node}, ${first.what} ${hasExpired ? "expired" : "expires"} on ${first.expiresAt.slice(0, 10)}.${others.length > 0 ? ` Also due within four weeks: ${listed(others, 3)}.` : ""}`,
      remedy:
        "Renew them, and restart etcd on one node at a time. With kubeadm that is `kubeadm certs renew all`; k3s and RKE2 renew theirs when they are restarted.",
      stopsBackups: hasExpired,
    },
  ];
};

function busFinding(situation: Situation): Finding | undefined {
  const { busFailure, services } = situation;
  const common = { id: BUS, severity: "warning" } as const;
  if (busFailure)
    return {
      ...common,
      reason: busFailure.reason === "BusAccessDenied" ? "BusRefusing" : "BusDown",
      message: `${sentence(busFailure.message)} Scheduled backups go on, but retention, defragmentation and monitoring do not.`,
      remedy: busFailure.remedy,
      sinceMs: busFailure.sinceMs,
      graceMs: restartGraceMs(situation),
    };
  const refusals = [
    ...(services?.refusals ?? []),
    ...freshReports(situation).flatMap((report) => {
      const refusal = report.facts?.refusal;
      const who = `the agent of ${report.node}`;
      return refusal ? { ...refusal, who, sinceMs: timeOf(situation, report, refusal.forMs) } : [];
    }),
  ].sort((a, b) => a.sinceMs - b.sinceMs);
  const [first] = refusals;
  return (
    first && {
      ...common,
      reason: "BusRefusing",
      message: `The bus refuses ${listed(refusals.map(({ who }) => who))}: ${first.message}.`,
      remedy: first.remedy,
      sinceMs: first.sinceMs,
      stopsBackups: true,
    }
  );
}

export const serviceProblems: Rule = (situation) => {
  const findings = [busFinding(situation) ?? []].flat();
  const sinceMs = situation.services?.noReconcilerSinceMs;
  if (sinceMs !== undefined)
    findings.push({
      id: "reconciler",
      reason: "NoReconciler",
      severity: "warning",
      message:
        "No reconciler is running. Snapshots are still taken and uploaded, but the list of them is out of date, and neither retention nor defragmentation runs.",
      remedy: "Start `etcdward serve reconciler`. If one runs, its log says what keeps it from the bus.",
      sinceMs,
      graceMs: restartGraceMs(situation),
      stopsBackups: true,
    });
  return findings;
};
