// The cell's signals as the run knew them at the moment shown.

import { byId, changeDetector, clock, fill, html, setText } from "./dom.js";

export function signalsView(session) {
  const [list, hasChanged] = [byId("signals"), changeDetector()];
  const row = ({ name, value, problem, time }) =>
    html(
      "li",
      { "data-tone": value === undefined ? "odd" : "plain" },
      html("code", name),
      html("span.note", `since ${clock(time)}`),
      html("span.outcome", value === undefined ? "unknown" : JSON.stringify(value)),
      problem && html("p.note", problem),
    );
  return () => {
    const { signals } = session.moment;
    if (!hasChanged(signals)) return;
    setText(byId("signal-count"), signals.length ? String(signals.length) : "");
    fill(list, signals.map(row));
  };
}
