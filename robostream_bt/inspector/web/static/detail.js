// One node's feedback and ports, and the blackboards.

import { byId, changeDetector, clock, fill, html, icon } from "./dom.js";
import { activeNode } from "./outline.js";
import { toggleBreakpoint } from "./tree.js";

const HELD = { last: "pause" };
const PAST = { SUCCESS: "succeeded", FAILURE: "failed", HALTED: "was halted", SKIPPED: "was skipped" };

export function detailView(session) {
  const breakpoint = byId("breakpoint");
  const [nodeChanged, boardChanged] = [changeDetector(), changeDetector()];

  return () => {
    const { tree, moment } = session;
    const picked = tree.findIndex((node) => node.path === session.node);
    const index = picked < 0 ? activeNode(session) : picked;
    const node = tree[index];
    const state = node && moment.control?.at === node.path ? HELD : moment.nodes[index];
    const ports = node ? portsOf(node, session) : [];
    if (nodeChanged(node, state, ports)) {
      fill(
        byId("node"),
        node ? describe(session, node, state, ports) : html("p.empty", "Pick a node in the tree."),
      );
    }
    if (!byId("board").hidden && boardChanged(moment.board)) fill(byId("board"), boards(session));
    breakpoint.hidden = picked < 0 || !session.isLive || !session.inControl;
    breakpoint.ariaPressed = Boolean(session.run.control?.breakpoints.includes(session.node));
    breakpoint.onclick = () => toggleBreakpoint(session, session.node);
  };
}

/** Each port as [name, as written, value]. A literal is its own value, and an unwritten key has none. */
function portsOf(node, { tree, moment }) {
  const entry = ([scope, key]) => {
    const value = moment.board.find((it) => it[0] === scope && it[1] === key)?.[2];
    const caller = tree.find(({ path }) => path === scope); // text that it passed in is filled from its own keys
    return caller && typeof value === "string" ? filled(value, caller) : value;
  };
  const filled = (text, { keys }) => text.replace(/\{[^{}]+\}/g, (key) => (keys?.[key] && entry(keys[key])) ?? key);
  return Object.entries(node.ports).map(([port, written]) => {
    if (node.keys?.[port]) return [port, written, entry(node.keys[port])];
    const value = typeof written === "string" ? filled(written, node) : written;
    return [port, value === written ? "" : written, value];
  });
}

function describe(session, node, state, ports) {
  const kind = node.id === node.name ? node.kind : node.id;
  return [
    html(
      "div.summary",
      { title: node.path },
      icon(state?.last ?? "IDLE"),
      html("h3", node.name),
      html("span.note", kind),
      html("span.note.last", progress(session, state)),
    ),
    state?.message && html("p.feedback", state.message),
    table(
      ports.map(([port, written, value]) => [
        [port, written && written !== `{${port}}` && html("i", ` ${written}`)],
        value,
      ]),
    ),
  ];
}

function progress(session, state) {
  if (!state) return "Not yet ticked";
  if (state === HELD) return "About to start";
  const time = html("button.link", { onclick: () => session.seek({ line: state.line }) }, clock(state.time));
  if (state.last === "RUNNING") return ["Running since ", time];
  return [`${state.status === "IDLE" ? "Idle; it last" : "It"} ${PAST[state.last]} at `, time];
}

function boards({ moment, tree }) {
  if (!moment.board.length) return html("p.empty", "Nothing is written yet.");
  return [...new Set(moment.board.map(([scope]) => scope))]
    .sort()
    .map((scope) => [
      html("h3.scope", { title: scope }, scope ? scopeName(scope, tree) : "Main tree"),
      table(moment.board.filter((entry) => entry[0] === scope).map((entry) => entry.slice(1))),
    ]);
}

/** The subtrees that lead to it, since one subtree may be used in many places. */
function scopeName(scope, tree) {
  const calls = tree.filter(
    ({ kind, path }) => path === scope || (kind === "SubTree" && scope.startsWith(`${path}/`)),
  );
  return calls.map((node) => node.name).join(" › ") || scope;
}

function table(entries) {
  const shown = (value) => {
    if (value === undefined || value === "") return html("i", value === "" ? "empty" : "not set");
    return typeof value === "string" ? value : JSON.stringify(value, null, 1).replace(/\n */g, " ");
  };
  return html(
    "dl",
    entries.map(([name, value]) => [html("dt", name), html("dd", shown(value))]),
  );
}
