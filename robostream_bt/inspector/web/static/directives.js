// Each directive, executed or refused. The one at the moment shown is open, with its checks and its model call.

import { checkList } from "./checks.js";
import { byId, count, fill, html, setText } from "./dom.js";
import { showExchange } from "./dialog.js";
import { Rows } from "./rows.js";
import { tone } from "./story.js";

export function directivesView(session) {
  let chosen = null; // by a click; several directives may share a tick
  const rows = new Rows(byId("directives"), (directive) => {
    const onclick = () => {
      chosen = directive;
      session.seek({ line: directive.line });
    };
    const number = html("span.number", String(directive.number ?? ""));
    const parts = [
      number,
      html("code", directive.directive),
      html("span.cause", directive.source),
      html("span.outcome"),
    ];
    return html("div.directive", html("button", { onclick }, parts), html("div.more"));
  });

  function paint(row, directive, isCurrent) {
    const { line } = session.moment;
    const closed = directive.end && (directive.end.line <= line || directive.line > line);
    const record = closed ? directive.end : directive;
    const open = chosen ? directive === chosen : isCurrent;
    const key = `${record.line} ${open}`;
    if (row.dataset.key === key) return;
    Object.assign(row.dataset, { key, tone: record.outcome === "running" ? "live" : tone(record) });
    row.firstChild.ariaExpanded = open;
    setText(row.querySelector(".outcome"), record.outcome ?? "refused");
    fill(row.lastChild, open && details(session, directive, record));
  }

  return () => {
    const { story, moment, place } = session;
    if (chosen?.line !== place?.line) chosen = null;
    rows.show(story.directives, session, paint);
    const plan = moment.end ? "" : (moment.plan?.steps.join(" → ") ?? "");
    setText(byId("plan"), plan);
    byId("plan").title = plan;
    const refusals = story.directives.filter(({ type }) => type === "refused").length;
    const steps = count(story.directives.length - refusals, "step");
    rows.list.style.setProperty("--digits", String(story.directives.length - refusals).length);
    setText(byId("directives-note"), refusals ? `${steps}, ${refusals} refused` : steps);
  };
}

function details(session, directive, { reason, node, line }) {
  const showNode = () => {
    session.seek({ line });
    session.pick({ node });
  };
  const call = (entry) =>
    html(
      "button.call",
      { onclick: () => showExchange(session, entry) },
      html("code", entry.reply?.replace(/^```\w*/, "") ?? "no reply"),
      html("span", "Prompt and reply"),
    );
  return [
    reason &&
      html(
        "p.reason",
        reason,
        " ",
        node && html("button.link", { onclick: showNode, title: node }, "Show the node"),
      ),
    checkList(directive.checks),
    directive.calls.map(call),
  ];
}
