// The list of the run's present breakpoints.

import { byId, changeDetector, fill, html, icon, setText } from "./dom.js";
import { toggleBreakpoint } from "./tree.js";

export function breakpointsView(session) {
  const [list, hasChanged] = [byId("breakpoints"), changeDetector()];
  const row = (path) => {
    const above = path.split("/");
    const name = above.pop();
    const clear = { onclick: () => toggleBreakpoint(session, path), "aria-label": `Clear the breakpoint on ${name}` };
    return html(
      "li",
      html("button.link", { onclick: () => session.pick({ node: path }), title: path }, name),
      html("span.note", { title: path }, above.slice(-3).join(" › ")),
      session.isLive && session.inControl && html("button.quiet.last", clear, icon("close")),
    );
  };
  return () => {
    const paths = session.run.control?.breakpoints ?? [];
    if (!hasChanged(paths, session.isLive, session.inControl)) return;
    setText(byId("breakpoint-count"), paths.length ? String(paths.length) : "");
    fill(list, paths.map(row));
  };
}
