// Picks moments of a history, has the product rebuild each, and compares it with what etcd answered at the time.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fetchSnapshot } from "@etcdward/recovery";
import { expect } from "vitest";
import { boot } from "../harness/rebuilding.ts";
import { World } from "../harness/world.ts";
import { keysIn, readFile, ttlsIn } from "./answers.ts";
import { never } from "./history.ts";

const BOOT_ONE_IN = 20;
const AT_ONCE = 4;
const FALLBACK_TTL = 60;

export const newTally = () => ({ exact: 0, byTime: 0, booted: 0, ttls: 0, ambiguous: 0, refused: 0 });

/** Half are of what has happened since `after`. One that is not recorded yet is not picked. */
function pickMoment(history, after) {
  const isRecent = history.below(2) === 0;
  const era = isRecent ? history.era : history.pick(history.eras);
  const fits = (revision) => (era !== history.era || revision < era.settled) && (!isRecent || revision >= after);
  const revision = history.pick([...era.states.keys()].filter(fits)) ?? era.settled;
  const sighting = history.pick(era.sightings.filter((each) => each.revision === revision));
  // The last of an era's sightings may be later than the recorder's last mark.
  const isMarked = revision < era.settled - 1;
  return sighting && history.below(4) === 0
    ? {
        era,
        ref: `@${new Date(sighting.askedAtMs).toISOString()}`,
        atMs: sighting.askedAtMs,
        isOwed: sighting.isOwed && isMarked,
      }
    : { era, ref: `@${revision}`, revision, isOwed: era.states.get(revision).isOwed };
}

function expectTtls(history, keys, ttls, tally, what) {
  for (const id of new Set(keys.map(({ lease }) => lease).filter((lease) => lease !== "0"))) {
    const { ttl, isOwed } = history.leases.get(id);
    expect(isOwed ? [ttl] : [ttl, FALLBACK_TTL], `${what}: the TTL of lease ${id}`).toContain(ttls.get(id));
    tally.ttls += Number(isOwed);
  }
}

/** The revision must be one that etcd was at between the time asked for and the stated uncertainty before it. */
function expectTime({ sightings }, atMs, { revision, uncertaintyMs }, what) {
  const before = sightings.findLast(({ answeredAtMs }) => answeredAtMs < atMs - uncertaintyMs);
  const after = sightings.find(({ askedAtMs }) => askedAtMs >= atMs);
  expect(revision, what).toBeGreaterThanOrEqual(before?.revision ?? 0);
  expect(revision, what).toBeLessThanOrEqual(after.revision);
}

async function expectBooted(history, file, revision, keys, what) {
  await using world = new World();
  const { member } = await boot(world, file, history.binary);
  // Short leases begin to expire, so the revision is named, and only long ones are asked for.
  expect(await keysIn(member, revision), `${what}, booted`).toEqual(keys);
  const leased = keys.filter(({ lease }) => history.leases.get(lease)?.isOwed);
  expectTtls(history, leased, await ttlsIn(member, leased), newTally(), `${what}, booted`);
}

async function check(history, timelines, picked, tally) {
  const { context, world, eras } = history;
  const { era, ref, revision, atMs, isOwed } = picked;
  const what = `${ref} of era ${eras.indexOf(era)}`;
  const folder = world.folder("moment");
  using _ = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
  const file = join(folder, "moment.db");
  const reading = { context, ref, isClusterStated: true, by: "test", dryRun: false, onProgress() {}, signal: never };
  const attempt = (timeline) => fetchSnapshot({ ...reading, timeline }, file).catch((error) => ({ error }));

  let output = await attempt(undefined);
  if (/--timeline ID/.test(output.error?.remedy)) {
    // A restore without a bump uses revisions again. An era's last few may have come after the last look.
    const isReused = (other) =>
      other !== era &&
      (ref === "@end"
        ? other.last + 5 > era.settled
        : revision >= other.states.keys().next().value - 5 && revision <= other.last + 5);
    expect(eras.some(isReused) || !isOwed, `${what}: ${output.error.message}`).toBe(true);
    tally.ambiguous++;
    const own = timelines.findLast((each) => history.eraOf(each) === era && output.error.message.includes(each.id));
    if (own) output = await attempt(own.id);
  }
  if (output.error) {
    if (isOwed) throw new Error(`${what} was refused: ${JSON.stringify(timelines)}`, { cause: output.error });
    expect(output.error.remedy, `${what}: ${output.error.stack}`).toMatch(/nearest moment|--timeline ID/);
    tally.refused++;
    return;
  }

  const { moment } = output;
  const reached = history.eraOf(timelines.find(({ id }) => id === moment.timeline));
  if (isOwed || atMs) expect(eras.indexOf(reached), what).toBe(eras.indexOf(era));
  if (atMs) expectTime(era, atMs, moment, what);
  else if (revision) expect([moment.revision, output.revision], what).toEqual([revision, revision]);
  else expect(moment.revision, what).toBeGreaterThanOrEqual(era.settled);
  if (ref === "@end") await history.look();
  // A lease may have expired between the last look at another era and its end.
  if (reached !== era && !reached.states.has(moment.revision)) return;
  const { keys } = reached.states.get(moment.revision);
  const held = await readFile(file);
  expect(held.keys, what).toEqual(keys);
  expectTtls(history, keys, held.ttls, tally, what);
  if (tally.exact++ % BOOT_ONE_IN === 0) {
    await expectBooted(history, file, moment.revision, keys, what);
    tally.booted++;
  }
  tally.byTime += Number(atMs !== undefined);
}

/** Checks `@end`, and then random moments until `total` have been found exact. */
export async function checkMoments(history, after, total, tally) {
  const timelines = await history.timelines();
  await check(history, timelines, { era: history.era, ref: "@end", isOwed: true }, tally);
  for (let picks = 0; tally.exact < total; picks += AT_ONCE) {
    expect(picks, "nearly every moment is refused").toBeLessThan(100 * total);
    const picked = Array.from({ length: Math.min(AT_ONCE, total - tally.exact) }, () => pickMoment(history, after));
    await Promise.all(picked.map((each) => check(history, timelines, each, tally)));
  }
}
