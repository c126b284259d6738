// Lays the overview out. What is good or bad has been decided by the service.
/** @import { Badge, CopyView, EventView, MemberView, Overview, PointView, Problem } from "../../../../../packages/contracts/src/overview.ts" */
/** @import { Child } from "./dom.browser.js" */
import { element as h } from "./dom.browser.js";

/** The time being drawn, by the server's clock. */
let nowMs = 0;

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
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", [part]) : part));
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

/** @param {Problem} problem */
const problemRow = (problem) =>
  h("li", [badge(problem), h("div", [h("p.cause", prose(problem.message)), h("p", prose(problem.remedy))])], {
    "data-key": problem.label,
  });

/** @param {MemberView} member */
function memberRow({ node, state, facts, database }) {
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
      ...(size ?? [h("p.small", ["Database size unknown"])]),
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
      point.best && h("span.tag.best", ["Newest to rely on"]),
    ]),
  ]);
  const snapshots = point.snapshots.map(({ name, facts, copies }) =>
    h(
      "div.snapshot",
      [h("p", [h("b.name", [name]), " ", h("span.small", [facts.join(" · ")])]), h("ul", copies.map(copyRow))],
      { "data-key": name },
    ),
  );
  const details = h("details", [summary, ...snapshots, leftOut(point.snapshotsLeftOut, "Snapshots", "list")]);
  return h("li", [details], { "data-key": point.id });
}

/** @param {EventView} event */
const eventRow = ({ sequence, time, state, node, message }) =>
  h(
    "li",
    [
      h("p.split", [
        h("span", [mark(state), h("b", [state.label]), " ", h("span.name", [node])]),
        time && h("time.small", [ago(time)], { datetime: time, title: utc(time) }),
      ]),
      message && h("p.small", prose(message)),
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
        [h("h2", ["Is etcd well?"]), h("p.verdict", [mark(etcd), etcd.label]), h("p", [etcd.detail])],
        { id: "etcd" },
      ),
      h(
        `section.answer.${loss.tone}`,
        [
          h("h2", ["How much would I lose right now?"]),
          h("p.verdict", [
            mark(loss),
            loss.since ? age(loss.since) : loss.label,
            loss.since && h("small", [loss.label]),
          ]),
          h("p", [loss.detail]),
          loss.location && h("p.name.small", [loss.location]),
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
    etcd: { tone: "unknown", label: "Unknown", detail: `Last known: ${etcd.label}.` },
    loss: {
      ...loss,
      tone: "unknown",
      label: loss.since ? "Unconfirmed" : "Unknown",
      detail: `Last known: ${loss.label}.`,
    },
  };
}

/** @param {Overview | undefined} overview @param {boolean} cutOff @param {number} serverNowMs */
export function render(overview, cutOff, serverNowMs) {
  nowMs = serverNowMs;
  if (!overview) return [h("header", [h("h1", ["etcdward"])]), staleBanner(overview, cutOff)];
  const { cluster, blind, oldSince, problems, members, timeline, events } = overview;
  const stale = cutOff || blind;
  return [
    h("header.split", [
      h("h1", [h("span", ["etcdward "]), cluster]),
      h("p.small", [`${stale ? "Not live" : "Live"} · ${utc(new Date(nowMs).toISOString())}`]),
    ]),
    stale && staleBanner(overview, cutOff),
    answers(overview),
    problems.length > 0 &&
      section("problems", "Needs attention", oldSince.members, [h("ul", problems.map(problemRow))]),
    h(
      "div",
      [
        section("members", "Members", oldSince.members, [
          members.length > 0 ? h("ul", members.map(memberRow)) : note("None known. Each needs `etcdward serve agent`."),
        ]),
        section(
          "points",
          "Restore points",
          oldSince.timeline,
          timeline
            ? [
                timeline.points.length > 0 ? h("ol", timeline.points.map(pointRow)) : note("None in the inventory."),
                leftOut(timeline.pointsLeftOut, "Older restore points", "list"),
                leftOut(timeline.ofOtherClusters, "Other clusters' snapshots", "list"),
              ]
            : [note("The inventory has not been read.")],
        ),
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
