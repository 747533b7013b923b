// The tree with its statuses. An idle node keeps a faint mark of what it did in its parent's latest run.

import { byId, changeDetector, fill, html, icon, isPressed, onToggle, reveal, setText } from "./dom.js";
import { Outline, activeNode } from "./outline.js";

export function toggleBreakpoint(session, path) {
  if (session.isLive) session.send(session.run.control?.breakpoints.includes(path) ? "clear" : "break", path);
}

export function treeView(session) {
  const [list, search, follow] = ["tree", "search", "follow"].map(byId);
  const nothingFound = html("p.empty", "No node has that name.");
  const hasResized = changeDetector();
  let outline = new Outline([]);
  let [elements, rows, focus, matches] = [[], [], [], null];
  let [followed, selected] = [-1, -1];

  const select = (index) => index !== undefined && session.pick({ node: session.tree[index].path });
  const fold = (index, open) => {
    outline.folds.set(index, open);
    update();
  };

  function build() {
    outline = new Outline(session.tree);
    elements = session.tree.map((node, index) => {
      const row = html(
        "div.node",
        { id: `node-${index}`, role: "treeitem", "aria-level": node.depth + 1, onclick: () => select(index) },
        html("span.break", { title: "Breakpoint", onclick: () => toggleBreakpoint(session, node.path) }),
        html("span.fold", { onclick: () => fold(index, !rows[index].open) }, icon("right")),
        icon("IDLE"),
        html("span.name", node.name),
        html("span.remark"),
      );
      row.dataset.kind = node.kind;
      row.style.setProperty("--depth", node.depth);
      return row;
    });
    fill(list, elements, nothingFound);
    [followed, selected] = [-1, -1];
  }

  function paint(index) {
    const [row, node, state] = [elements[index], session.tree[index], session.moment.nodes[index]];
    const held = session.moment.control?.paused && session.moment.control.at === node.path;
    const last = state && (!state.stale || node.path === session.moment.end?.node) ? state.last : "IDLE";
    const [status, mark] = [state?.status ?? "IDLE", held ? "pause" : last];
    const [, , symbol, , remark] = row.children;
    if (!symbol.classList.contains(mark)) symbol.replaceWith(icon(mark));
    const feedback = (status !== "IDLE" || mark === "FAILURE") && state.message;
    const folded = outline.descendants[index] && !rows[index].open && `+${outline.descendants[index]}`;
    setText(remark, feedback || [node.id !== node.name && node.id, folded].filter(Boolean).join("  "));
    const facts = {
      "data-status": held ? "HELD" : status,
      "data-breakpoint": Boolean(session.isLive && session.run.control?.breakpoints.includes(node.path)),
      "data-feedback": Boolean(feedback),
      "data-found": Boolean(matches?.includes(index)),
      "aria-selected": node.path === session.node,
      title: `${node.name}: ${status.toLowerCase()}${feedback ? `, ${feedback}` : ""}`,
      ...(outline.descendants[index] && { "aria-expanded": rows[index].open }),
    };
    for (const [name, value] of Object.entries(facts)) {
      if (row.getAttribute(name) !== String(value)) row.setAttribute(name, value);
    }
  }

  function update() {
    if (outline.nodes !== session.tree) build();
    if (hasResized(list.offsetHeight) && !session.node) followed = -1;
    const [active, picked] = [activeNode(session), outline.indexes.get(session.node) ?? -1];
    if (isPressed(follow)) {
      const running = session.moment.nodes.flatMap((state, index) =>
        state?.status === "RUNNING" ? [index] : [],
      );
      focus = active < 0 ? running : [active, ...running];
    }
    if (picked !== selected) outline.ancestors(picked).forEach((index) => outline.folds.set(index, true));
    matches = outline.matching(search.value);
    rows = outline.rows(focus, matches);
    rows.forEach(({ shown }, index) => {
      if (elements[index].hidden === shown) elements[index].hidden = !shown;
      if (shown) paint(index);
    });
    nothingFound.hidden = matches?.length !== 0;
    list.classList.toggle("live", session.isLive);
    if (picked !== selected && rows[picked]?.shown) reveal(list, elements[picked]);
    else if (active !== followed && isPressed(follow) && rows[active]?.shown) reveal(list, elements[active]);
    if (picked !== selected) list.setAttribute("aria-activedescendant", elements[picked]?.id ?? "");
    [followed, selected] = [active, picked];
  }

  list.onkeydown = (event) => {
    const shown = rows.flatMap((row, index) => (row.shown ? [index] : []));
    const [at, isOpen] = [shown.indexOf(selected), outline.descendants[selected] && rows[selected].open];
    const action = {
      ArrowDown: () => select(shown[at + 1]),
      ArrowUp: () => select(shown[at - 1]),
      Home: () => select(shown[0]),
      End: () => select(shown.at(-1)),
      ArrowRight: () => (isOpen ? select(shown[at + 1]) : fold(selected, true)),
      ArrowLeft: () => (isOpen ? fold(selected, false) : select(outline.parents[selected])),
      Escape: () => session.pick({ node: null }),
      b: () => session.node && toggleBreakpoint(session, session.node),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  search.oninput = () => {
    selected = -1; // so that it is scrolled to again
    session.changed();
  };
  search.onkeydown = (event) => {
    if (event.key === "Enter" && matches) select(matches.find((index) => index > selected) ?? matches[0]);
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    search.focus();
  });
  onToggle(follow, () => {
    if (isPressed(follow)) [outline.folds, followed] = [new Map(), -1];
    session.pick(isPressed(follow) ? { node: null } : {});
  });
  return update;
}
