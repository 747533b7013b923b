// How the goal stands at the moment shown: each relation of its present stage, and what is still in doubt.

import { byId, changeDetector, fill, html, setText } from "./dom.js";

const VERDICTS = new Map([
  [true, ["holds", "good"]],
  [false, ["not yet", "plain"]],
  [null, ["unknown", "odd"]],
]);

export function findingsView(session) {
  const [list, hasChanged] = [byId("findings"), changeDetector()];
  const row = (text, [word, tone], why) =>
    html("li", { "data-tone": tone }, html("code", text), html("span.outcome", word), why && html("p.note", why));
  return () => {
    const { findings } = session.moment;
    if (!hasChanged(findings)) return;
    const { stage, stages, relations = [], doubts = [] } = findings ?? {};
    const further = doubts.filter(({ cause }) => !relations.some(({ why }) => why === cause));
    const open = further.length + relations.filter(({ holds }) => holds === null).length;
    setText(byId("unknown-count"), open ? `${open} unknown` : "");
    fill(
      list,
      stages > 1 && html("li", html("h3.scope", `Stage ${stage} of ${stages}`)),
      relations.map(({ text, holds, why }) => row(text, VERDICTS.get(holds), why)),
      further.map(({ claim, cause }) => row(claim, ["in doubt", "odd"], cause)),
    );
  };
}
