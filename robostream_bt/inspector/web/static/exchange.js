// One model call in full. The dialog is not modal, so that Halt stays one click away.

import { requestJson } from "./api.js";
import { byId, clock, fill, html, setText } from "./dom.js";

const dialog = byId("exchange");
dialog.querySelector("button").onclick = () => dialog.close();
addEventListener("keydown", (event) => event.key === "Escape" && dialog.close());

export async function showExchange(session, { line, time }) {
  let record;
  try {
    ({ record } = await requestJson(`record/${line}`));
  } catch (error) {
    return session.complain("The model call cannot be shown", error);
  }
  const part = (title, text) => text && [html("h3", title), html("pre", text)];
  const reply = part(
    record.truncated ? "Reply, cut off at the token limit" : "Reply",
    record.reply || "There was none.",
  );
  setText(byId("exchange-title"), `Model call at ${clock(time)}`);
  fill(
    byId("exchange-body"),
    html("div.scroll", { tabindex: 0 }, part("Prompt", record.prompt), part("System prompt", record.system)),
    html("div.scroll", { tabindex: 0 }, reply),
  );
  if (!dialog.open) dialog.show();
}
