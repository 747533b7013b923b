// The goal, the run's state, and the controls. They show the present, wherever the timeline stands.

import { byId, setText } from "./dom.js";
import { Guard } from "./guard.js";

const ENDINGS = { success: ["Success", "good"], failure: ["Failed", "bad"], halted: ["Halted", "odd"] };

export function headerView(session) {
  const [controls, approve] = ["controls", "approve"].map(byId);
  const { pause, halt, ...starters } = Object.fromEntries(
    [...controls.querySelectorAll("button")].map((button) => [button.dataset.command, button]),
  );
  const [starting, waiving] = [new Guard(session), new Guard(session)];
  const since = () => session.run.control?.since ?? {};
  halt.onclick = () => session.send("halt");
  pause.onclick = () => session.send("pause");
  for (const [command, button] of Object.entries(starters)) {
    button.onclick = (event) => starting.admits(event) && session.send(command, "", since().pause);
  }
  approve.onclick = (event) => {
    const wanted = approve.checked;
    event.preventDefault(); // the switch moves when the run says that it has
    if (waiving.admits(event) || wanted) session.send("approve", wanted ? "on" : "off", since().approval);
  };

  return () => {
    const { run } = session;
    const [state, tone] = describe(session);
    setText(byId("state"), state);
    byId("state").dataset.tone = tone;
    if (!run) return;
    const { goal, session: prompt } = session.moment;
    const title = goal?.text ?? (prompt && (prompt.said ?? "Session")) ?? session.tree[0]?.name ?? "Inspector";
    setText(byId("goal"), title);
    setText(byId("directory"), run.directory);
    byId("goal").title = title;
    document.title = `${state} · ${title}`;

    starting.watch(since().pause);
    waiving.watch(since().approval);
    const [paused, mayStart] = [Boolean(run.control?.paused), run.driven && session.mayStart];
    controls.hidden = !run.driven && run.state !== "idle";
    for (const stopper of [pause, halt]) stopper.disabled = !(run.driven && session.inControl);
    for (const starter of [approve, ...Object.values(starters)]) starter.disabled = !mayStart;
    for (const starter of Object.values(starters)) starter.ariaDisabled = starting.locked;
    starters.resume.disabled ||= !paused;
    starters.resume.classList.toggle("primary", paused);
    approve.checked = Boolean(run.control?.approving);
    approve.ariaDisabled = approve.checked && waiving.locked;
  };
}

function describe({ run, trouble, stalled }) {
  if (run?.state === "ended") return ENDINGS[run.end.result.status];
  if (trouble || stalled) return ["Disconnected", "bad"];
  if (!run || run.state === "waiting") return ["Waiting for the run", "plain"];
  if (run.state === "loading") return [`Reading ${Math.round(100 * run.read)}%`, "plain"];
  if (run.state === "died") return ["Process died", "bad"];
  if (run.state === "idle") return run.session.ready ? ["Ready", "good"] : ["Working", "live"];
  if (run.control?.interlock) return ["Held by an interlock", "odd"];
  if (run.control?.paused) return ["Paused", "odd"];
  return run.control?.question ? ["Waiting for you", "odd"] : ["Running", "live"];
}
