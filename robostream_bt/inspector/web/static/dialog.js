// Long texts: a model call in full, and the run's explanation. It is not modal, so that Halt stays in reach.

import { requestJson } from "./api.js";
import { byId, clock, fill, html, setText } from "./dom.js";

const dialog = byId("dialog");
dialog.querySelector("button").onclick = () => dialog.close();
addEventListener("keydown", (event) => event.key === "Escape" && dialog.close());

export function showExchange(session, { line, time }) {
  const part = (title, text) => text && [html("h3", title), html("pre", text)];
  show(session, `Model call at ${clock(time)}`, `record/${line}`, ({ record }) => [
    [part("Prompt", record.prompt), part("System prompt", record.system)],
    part(record.truncated ? "Reply, cut off at the token limit" : "Reply", record.reply || "There was none."),
  ]);
}

export function showExplanation(session) {
  show(session, "Why the run ended", "why", ({ lines }) => [lines.map((line) => html("p", line))]);
}

async function show(session, title, path, columnsOf) {
  let answer;
  try {
    answer = await requestJson(path);
  } catch (error) {
    return session.complain("That cannot be shown", error);
  }
  const columns = columnsOf(answer).map((column) => html("div.scroll", { tabindex: 0 }, column));
  setText(byId("dialog-title"), title);
  fill(byId("dialog-body"), columns);
  dialog.show();
}
