// Lays the overview out. What is good or bad has been decided by the service.
/** @import { Badge, CopyView, EventView, MemberView, Overview, PointView, Problem, RecordingView, RestoreCommand, Timeline } from "../../../../../packages/contracts/src/overview.ts" */
/** @import { Child } from "./dom.browser.js" */
import { element as h } from "./dom.browser.js";

/** The time being drawn, by the server's clock. */
let nowMs = 0;
/** The outcome of the last press of a copy button, by that button's id. @type {{ id: string, label: string } | undefined} */
let copied;

/** Between backticks. One within a quoted word, as a name may have, does not end the command. */
const COMMAND = /`((?:\\.|'[^']*'|[^`'\\])*)`/;

/** The two largest units of the time since then. @param {string} time */
function age(time) {
  const seconds = Math.max(0, Math.floor((nowMs - Date.parse(time)) / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** @param {string} time */
const ago = (time) => (Date.parse(time) > nowMs + 60_000 ? "in the future" : `${age(time)} ago`);
/** @param {string} time */
const utc = (time) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
/** Sets what is between backticks as code. @param {string} text */
const prose = (text) => text.split(COMMAND).map((part, index) => (index % 2 ? h("code", [part]) : part));
/** @param {Badge} badge */
const mark = ({ tone }) => h(`span.mark.${tone}`, [], { role: "img", "aria-label": tone });
/** @param {Badge} state */
const badge = (state) => h(`span.badge.${state.tone}`, [mark(state), state.label]);
/** @param {string} text */
const note = (text) => h("p.note", prose(text));
/** @param {number} amount @param {string} what @param {string} command */
const leftOut = (amount, what, command) =>
  amount > 0 && note(`${what} not shown: ${amount.toLocaleString("en")}. See \`etcdward ${command}\`.`);

/** @param {string} id @param {string} title @param {string | null} oldSince @param {Child[]} children */
function section(id, title, oldSince, children) {
  const heading = h("h2", [title, oldSince && h("span.age", [`Old data, from ${ago(oldSince)}`])]);
  return h(oldSince ? "section.old" : "section", [heading, ...children], { id });
}

/** The message is plain text, since it quotes names that others chose. @param {Problem} problem */
const problemRow = ({ id, reason, severity, since, message, remedy }) =>
  h(
    "li",
    [
      h("div", [
        badge({ tone: severity === "critical" ? "bad" : "warning", label: reason }),
        h("p.small", [
          `${severity} · ${id} `,
          h("time", [`began ${ago(since)}`], { datetime: since, title: utc(since) }),
        ]),
      ]),
      h("div", [h("p.cause", [message]), h("p.remedy", prose(remedy))]),
    ],
    { "data-key": id },
  );

/** @param {string} id @param {RestoreCommand} restore */
const commandBox = (id, { command, notes }) =>
  h("div.restore", [
    h("p.command", [
      h("code", [command]),
      h("button", [copied?.id === id ? copied.label : "Copy"], {
        type: "button",
        "data-copy": id,
        "aria-live": "polite",
      }),
    ]),
    note(notes.join(" ")),
  ]);

/** @param {NonNullable<Overview["restore"]>} restore @param {string | null} oldSince */
const restoreSection = (restore, oldSince) =>
  section("restore", "Which backup would I restore?", oldSince, [
    h("p", [
      h("b.name", [restore.snapshot]),
      " ",
      h("span.small", [`${ago(restore.createdAt)} · ${utc(restore.createdAt)}`]),
    ]),
    h("p", prose(restore.advice.join(" "))),
    commandBox("chosen", restore),
    restore.fallback &&
      h(
        "div",
        [
          h("p", [
            h("b", ["That destination is failing."]),
            ` If it cannot be read, take this one, from ${ago(restore.fallback.createdAt)}:`,
          ]),
          commandBox("fallback", restore.fallback),
        ],
        { id: "fallback" },
      ),
  ]);

/** @param {RecordingView} recording @param {string | null} oldSince */
function recordingSection({ windows, activity, snapshotsAtMs, chosen }, oldSince) {
  const first = Math.floor(Math.min(...windows.map(({ fromMs }) => fromMs)) / 1000);
  const last = Math.max(first + 1, Math.ceil(Math.max(...windows.map(({ toMs }) => toMs)) / 1000));
  /** @param {number} atMs */
  const x = (atMs) => Math.min(1000, Math.max(0, (atMs - first * 1000) / (last - first)));
  /** @param {number} atMs */
  const when = (atMs) => utc(new Date(atMs).toISOString());
  /** @param {{ fromMs: number, toMs: number }} span @param {number} height */
  const bar = ({ fromMs, toMs }, height) => `M${x(fromMs)} 60v${-height}H${Math.max(x(toMs), x(fromMs) + 1)}V60z`;
  const rates = activity.map(({ fromMs, toMs, revisions }) => (1000 * revisions) / Math.max(1, toMs - fromMs));
  const peak = Math.max(0, ...rates);
  const gaps = windows.slice(1).map(({ fromMs }, index) => ({ fromMs: windows[index]?.toMs ?? fromMs, toMs: fromMs }));
  const drawn = {
    windows: windows.map((each) => bar(each, 60)),
    rate: activity.map((each, index) => bar(each, (50 * (rates[index] ?? 0)) / (peak || 1))),
    gaps: gaps.map((each) => bar(each, 60)),
    snapshots: snapshotsAtMs.map((atMs) => `M${x(atMs)} 0v14`),
    chosen: [`M${x(chosen.atMs)} 0v60`],
  };
  const paths = Object.entries(drawn).map(([name, parts]) => h(`path.${name}`, [], { d: parts.join("") }));
  const newestGaps = gaps.slice(-3).map(({ fromMs, toMs }) => `${when(fromMs)} to ${when(toMs)}`);
  const legend = `Bars: revisions a second, up to ${peak.toFixed(1)}. Ticks: snapshots. ${gaps.length > 0 ? `Gaps: ${gaps.length}, the newest from ${newestGaps.join("; ")}.` : "No gaps."}`;
  return section("recording", "Restore a moment", oldSince, [
    h("div.chart", [
      h("svg", paths, { viewBox: "0 0 1000 60", preserveAspectRatio: "none", "aria-hidden": "true" }),
      h("input", [], {
        id: "moment",
        type: "range",
        min: String(first),
        max: String(last),
        value: String(Math.ceil(chosen.atMs / 1000)),
        "aria-label": "The moment to restore",
        "aria-valuetext": when(chosen.atMs),
      }),
    ]),
    h("p.split.small", [h("span", [when(first * 1000)]), h("span", [legend]), h("span", [when(last * 1000)])]),
    h("p", [
      h("b", [when(chosen.atMs)]),
      ` ${chosen.advice} For another, click the chart, or use the arrow keys on it.`,
    ]),
    commandBox("moment", chosen.restore),
  ]);
}

/** @param {MemberView} member */
function memberRow({ node, state, facts, note: why, database }) {
  const size = database && [
    database.ratio !== null &&
      h(`meter.${database.tone}`, [], {
        value: String(database.ratio),
        "aria-label": `${node}: database against quota`,
      }),
    h("p.split.small", [
      h("span", [database.detail]),
      database.tone === "good" ? h("span", [database.label]) : badge(database),
    ]),
  ];
  return h(
    "li",
    [
      h("p.split", [h("span", [h("b.name", [node]), " ", h("span.small", [facts.join(" · ")])]), badge(state)]),
      why && h("p.small", [why.charAt(0).toUpperCase() + why.slice(1)]),
      ...(size ?? [!why && h("p.small", ["Database size unknown"])]),
    ],
    { "data-key": node },
  );
}

/** @param {CopyView} copy */
const copyRow = ({ location, place, state, provenAt }) =>
  h("li", [
    h("p", [
      badge(state),
      h("span.small", [` · ${place} · ${provenAt ? `proven by a drill ${ago(provenAt)}` : "not proven"}`]),
    ]),
    h("p.name.small", [location]),
  ]);

/** @param {PointView} point */
function pointRow(point) {
  const summary = h("summary", [
    mark(point.state),
    h("span.split", [
      h("span", [h("b", [ago(point.createdAt)]), " ", h("span.small", [utc(point.createdAt)])]),
      h(`span.badge.${point.state.tone}`, [point.state.label]),
    ]),
    h("span.small", [
      [point.series ?? point.snapshots[0]?.name, ...point.facts].join(" · "),
      point.proven && h("span.tag", ["Proven by a drill"]),
      point.pinned && h("span.tag", ["Pinned"]),
      point.best && h("span.tag.best", ["The one to restore"]),
    ]),
  ]);
  const snapshots = point.snapshots.map(({ name, facts, copies }) =>
    h(
      "div.snapshot",
      [h("p", [h("b.name", [name]), " ", h("span.small", [facts.join(" · ")])]), h("ul", copies.map(copyRow))],
      { "data-key": name },
    ),
  );
  const restore = point.restore
    ? commandBox(point.id, point.restore)
    : note("Every copy is damaged, so it cannot be restored.");
  const details = h("details", [summary, restore, ...snapshots, leftOut(point.snapshotsLeftOut, "Snapshots", "list")]);
  return h("li", [details], { "data-key": point.id });
}

/** Never `disabled`, which would drop the focus at the end of the list. @param {"newer" | "older"} way @param {string} label @param {Timeline} timeline */
const turnButton = (way, label, timeline) =>
  h("button", [label], { type: "button", id: way, "data-turn": way, "aria-disabled": String(!timeline[way]) });

/** @param {Timeline | null} timeline @param {string | null} oldSince */
function pointsSection(timeline, oldSince) {
  if (!timeline) return section("points", "Restore points", oldSince, [note("The inventory has not been read.")]);
  const { points, first, last, total, pinsLeftOut, doubt, ofOtherClusters } = timeline;
  const [from, to, all, pins] = [first, last, total, pinsLeftOut].map((amount) => amount.toLocaleString("en"));
  const kept = points.length - (last - first + 1);
  const made = section("points", "Restore points", oldSince, [
    doubt && h("p.doubt", [h("b", ["Stale: "]), `${doubt}.`], { id: "doubt" }),
    h(
      "div.tools",
      [
        h("input", [], {
          id: "find",
          type: "search",
          maxlength: "250",
          placeholder: "Find a date, a name, pinned or proven",
          "aria-label": "Find restore points",
        }),
        turnButton("newer", "Newer", timeline),
        turnButton("older", "Older", timeline),
      ],
      { id: "tools" },
    ),
    h("ol", points.map(pointRow)),
    h(
      "p.note",
      [total > 0 ? `${from} to ${to} of ${all}${kept > 0 ? `, and ${kept} kept in view` : ""}.` : "None found."],
      { id: "range" },
    ),
    pinsLeftOut > 0 && note(`Older pins not shown: ${pins}. Find \`pinned\` for all of them.`),
    leftOut(ofOtherClusters, "Other clusters' snapshots", "list"),
  ]);
  if (doubt) made.classList.add("old");
  return made;
}

/** @param {EventView} event */
const eventRow = ({ sequence, time, type, state, node, message, remedy }) =>
  h(
    "li",
    [
      h("p.split", [
        h("span", [mark(state), h("b", [state.label], { title: type }), " ", h("span.name", [node])]),
        time && h("time.small", [ago(time)], { datetime: time, title: utc(time) }),
      ]),
      message && h("p.small", [message]),
      remedy && h("p.small", prose(remedy)),
    ],
    { "data-key": String(sequence) },
  );

/** @param {Overview} overview */
function answers({ etcd, loss }) {
  return h(
    "div",
    [
      h(
        `section.answer.${etcd.tone}`,
        [
          h("h2", ["Is etcd well?"]),
          h("p.verdict", [mark(etcd), etcd.label]),
          h("p", [etcd.detail]),
          ...etcd.facts.map(note),
        ],
        { id: "etcd" },
      ),
      h(
        `section.answer.${loss.tone}`,
        [
          h("h2", ["How much would I lose right now?"]),
          h("p.verdict", [
            mark(loss),
            loss.amount ?? (loss.since ? age(loss.since) : loss.label),
            loss.since && h("small", [loss.label]),
          ]),
          h("p", prose(loss.detail)),
          loss.location &&
            h("p.name.small", [loss.destination === "local" ? loss.location : `${loss.destination}: ${loss.location}`]),
          ...loss.causes.map((cause) => h("p.because", [cause])),
          loss.facts.length > 0 && note(loss.facts.join(" ")),
        ],
        { id: "loss" },
      ),
    ],
    { id: "answers" },
  );
}

/** @param {Overview | undefined} overview @param {boolean} cutOff */
function staleBanner(overview, cutOff) {
  const since = overview?.oldSince.members;
  const [what, remedy] = cutOff
    ? ["This page cannot reach the health service.", "Check the service, and any port-forward or proxy."]
    : ["The health service cannot read the bus.", "Check nats-server."];
  return h(
    "div",
    [
      h("p", [h("b", [since ? `Stale: this data is ${age(since)} old. ` : "No data. "]), what]),
      h("p", prose(`${remedy} On a node, \`etcdward status --direct\` and \`etcdward list --direct\` still work.`)),
    ],
    { id: "stale" },
  );
}

/**
 * The one judgement that the service cannot make: that it is no longer heard.
 * @param {Overview} overview
 * @returns {Overview}
 */
export function withoutContact(overview) {
  if (overview.blind) return overview;
  const { now, etcd, loss, oldSince } = overview;
  return {
    ...overview,
    oldSince: { members: now, timeline: oldSince.timeline ?? now, events: oldSince.events ?? now },
    etcd: { tone: "unknown", label: "Unknown", detail: `Last known: ${etcd.label}.`, facts: [] },
    loss: {
      ...loss,
      amount: undefined,
      tone: "unknown",
      label: loss.since ? "Unconfirmed" : "Unknown",
      detail: `Last known: ${loss.label}.`,
    },
  };
}

/** @param {Overview | undefined} overview @param {boolean} cutOff @param {number} serverNowMs @param {typeof copied} lastCopy */
export function render(overview, cutOff, serverNowMs, lastCopy) {
  nowMs = serverNowMs;
  copied = lastCopy;
  if (!overview) return [h("header", [h("h1", ["etcdward"])]), staleBanner(overview, cutOff)];
  const { cluster, now, blind, oldSince, restore, problems, members, timeline, events } = overview;
  const stale = cutOff || blind;
  return [
    h("header.split", [
      h("h1", [h("span", ["etcdward "]), cluster]),
      h("p.small", [`${stale ? "Not live" : "Live"} · ${utc(new Date(nowMs).toISOString())}`]),
    ]),
    stale && staleBanner(overview, cutOff),
    answers(overview),
    problems.length > 0 &&
      section("problems", "Needs attention", cutOff ? now : null, [
        h("ul", problems.map(problemRow)),
        blind && problems.length > 1 && note("Without the bus, no problem is seen to open or to end."),
      ]),
    restore !== null && restoreSection(restore, oldSince.timeline),
    overview.recording !== null && recordingSection(overview.recording, oldSince.timeline),
    h(
      "div",
      [
        section("members", "Members", oldSince.members, [
          members.length > 0 ? h("ul", members.map(memberRow)) : note("None known. Each needs `etcdward serve agent`."),
        ]),
        pointsSection(timeline, oldSince.timeline),
        section(
          "events",
          "Recent events",
          oldSince.events,
          events
            ? [
                events.newest.length > 0
                  ? h("ol", events.newest.map(eventRow), { tabindex: "0", "aria-label": "Recent events" })
                  : note("None yet."),
                leftOut(events.leftOut, "Older events", "events"),
              ]
            : [note("The events have not been read. If this stays, the service's log says why.")],
        ),
      ],
      { id: "detail" },
    ),
  ].filter((part) => part !== false);
}
