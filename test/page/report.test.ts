// The report's page, in a real browser. With PAGE_SHOTS set to a folder, it leaves pictures and a PDF there.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import {
  DAY,
  HOUR,
  Host,
  makeAgeKey,
  manifestOf,
  putHistory,
  recordOf,
  recordsOfSave,
  seed,
  startMinio,
} from "../harness/index.ts";
import { testWorld } from "../harness/vitest.ts";
import { overflowingViews, startChromium, visit } from "./browser.ts";

const HOSTILE = '<img src="x" onerror="alert(1)"></td><script>alert(2)</script>';

/** Thirty days of a snapshot every six hours, with two outages and a change of key. */
async function fill(world, bucket) {
  const keys = [await makeAgeKey(world), await makeAgeKey(world)];
  const startMs = Date.now() - 30 * DAY + 5 * HOUR;
  const at = (slot) => startMs + slot * 6 * HOUR;
  const slots = Array.from({ length: 120 }, (_, slot) => slot).filter(
    (slot) => (slot < 40 || slot > 51) && slot !== 90,
  );
  const nameOf = (slot) => manifestOf({ atMs: at(slot) }).name;
  const about = (kind, slot, fields) =>
    recordOf(kind, at(slot) + HOUR, { snapshot: nameOf(slot), destination: "s3", ...fields });
  const [firstSlot, lastSlot] = [40, 51].map((slot) => new Date(at(slot)).toISOString());
  const cause = { node: "cp-1", reason: "Unreachable", message: "cannot reach 10.0.0.7:2379 (connection refused)" };
  const records = [
    ...slots.flatMap((slot) =>
      recordsOfSave({ atMs: at(slot) }, { encrypted: true, recipients: [keys[Number(slot > 115)].recipient] }),
    ),
    ...slots
      .slice(0, -8)
      .map((slot, index) =>
        about("deleted", slots[index + 8] - 1, {
          snapshot: nameOf(slot),
          by: "reconciler@cp-1",
          reason: "BeyondRetention",
        }),
      )
      .slice(1),
    ...[10, 38, 66, 94].map((slot) =>
      about("drill", slot, { by: "agent@cp-1", outcome: "passed", durationMs: 9000 + slot * 10 }),
    ),
    about("missed", 51, { node: "cp-1", series: "scheduled", slots: 12, firstSlot, lastSlot }),
    about("save-failed", 90, { ...cause, restorePoint: "lost" }),
    about("upload-failed", 70, { ...cause, message: "cannot reach bucket backups (connection refused)" }),
    about("pinned", 0, { by: "ann@laptop", reason: HOSTILE }),
    about("unpinned", 20, { snapshot: nameOf(0), by: "ann@laptop" }),
    about("deleted", 21, { snapshot: nameOf(0), by: "ann@laptop", reason: "Requested" }),
  ];
  for (const ofDay of Map.groupBy(records, (record) => record.at.slice(0, 10)).values())
    await putHistory(bucket, ofDay);
  await seed(
    bucket,
    slots.slice(-8).map((slot) => ({ atMs: at(slot) })),
  );
}

test("the report is one page that loads nothing, keeps names as text, and shows each gap", async () => {
  const world = testWorld();
  const bucket = await (await startMinio(world)).newBucket();
  await fill(world, bucket);
  const destinations = { nas: { type: "directory", path: join(world.dir, "not-mounted") } };
  const { stdout } = await new Host(world, { s3: bucket.settings, destinations }).text([
    "report",
    "--since",
    "30d",
    "-o",
    "html",
  ]);
  const file = join(world.dir, "report.html");
  writeFileSync(file, stdout);

  const url = pathToFileURL(file).href;
  const { page, text, requests, errors } = await visit(await startChromium(world), url);
  expect([requests, errors, await page.locator("script, img, link, iframe").count()]).toEqual([[url], [], 0]);
  expect(await text("td")).toContain(HOSTILE);
  expect(await text("aside")).toMatch(/Destination nas.*cannot be read/);
  expect(await page.locator("svg .alarm").allTextContents()).toEqual(["3d6h", "12h"]);
  const widths = await page
    .locator("svg .gap")
    .evaluateAll((all) => all.map((gap) => gap.getBoundingClientRect().width));
  expect(widths.map((width) => width > 10)).toEqual([true, true]);
  expect(await overflowingViews(page, "report")).toEqual([]);
  if (process.env["PAGE_SHOTS"]) await page.pdf({ path: join(process.env["PAGE_SHOTS"], "report.pdf"), format: "A4" });
});
