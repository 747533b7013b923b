// The causal log: what happened, and what caused it. With an object picked, only what concerns that.

import { byId, changeDetector, clock, fill, html, icon } from "./dom.js";
import { showExchange } from "./dialog.js";
import { Rows } from "./rows.js";
import { tone } from "./story.js";

export function logView(session) {
  const filter = byId("log-filter");
  const rows = new Rows(byId("log"), (entry) => row(session, entry));
  const filterChanged = changeDetector();
  let entries = [];
  filter.onclick = () => session.pick({ object: null });
  return () => {
    const { story, object } = session;
    if (filterChanged(object, story.log.length)) {
      entries = story.log.filter(
        (entry) => entry.event?.subject === object || entry.objects?.includes(object),
      );
      fill(filter, `only ${object}`, icon("close"));
    }
    filter.hidden = !object;
    rows.show(object ? entries : story.log, session);
  };
}

function row(session, entry) {
  const [text, cause] = sentence(entry);
  const onclick = () => {
    session.seek({ line: entry.line });
    if (entry.type === "model") showExchange(session, entry);
    else if (entry.node) session.pick({ node: entry.node });
  };
  const parts = [html("time", clock(entry.time)), html("span.text", text), html("span.cause", cause)];
  return html(
    "div.entry",
    { "data-tone": tone(entry), "data-type": entry.type },
    html("button", { onclick }, parts),
  );
}

/** An entry in words, and its source. */
function sentence(entry) {
  switch (entry.type) {
    case "event":
      return [entry.event.text, entry.event.source];
    case "goal":
      return [entry.text, "goal"];
    case "step":
      return [`${entry.outcome}: ${entry.reason}`, `action ${entry.number}`];
    case "refused":
      return [`refused ${entry.directive}: ${entry.reason}`, entry.source];
    case "no plan":
      return [`no plan: ${entry.reason}`, "search"];
    case "model":
      return [entry.reply === null ? "the model gave no reply" : "the model replied", "model"];
    case "answer":
      return [
        `${entry.question} ${entry.answer ?? "(no answer)"}`,
        entry.by_default ? "default" : "operator",
      ];
    case "output":
      return [entry.data ? `${entry.request}: ${JSON.stringify(entry.data).slice(0, 200)}` : entry.request, "output"];
    case "interlock":
      return [entry.cause ? `${entry.state}: ${entry.cause}` : entry.state, "interlock"];
    case "session":
      return entry.ready ? [entry.reply, "reply"] : [entry.said, "operator"];
    case "resume":
      return ["the run carries on", "resume"];
    case "end":
      return [entry.reason ? `${entry.status}: ${entry.reason}` : entry.status, "result"];
    default:
      return [entry.text, "notice"];
  }
}
