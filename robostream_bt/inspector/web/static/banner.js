// How the run stands, where that needs saying: an interlock, a pause, a session's reply, or how it ended.

import { showExplanation } from "./dialog.js";
import { byId, changeDetector, clock, count, fill, html } from "./dom.js";
import { Guard } from "./guard.js";
import { tone } from "./story.js";

const GROUNDS = {
  observed: "The goal was seen to hold.",
  remembered: "The goal holds, in part from memory of what is hidden, pressed or turned.",
  operator: "The operator said so; nothing else checked it.",
  model: "Only the model’s word says so; nothing checked it.",
};

export function bannerView(session) {
  const [banner, guard, hasChanged] = [byId("banner"), new Guard(session), changeDetector()];
  const onclick = (event) => guard.admits(event) && session.send("reset", "", session.run.control.since?.interlock);
  const reset = html("button", { onclick }, "Reset");
  return () => {
    const { run, trouble, mayStart } = session;
    const { paused, at, interlock, since } = run?.control ?? {};
    guard.watch(since?.interlock);
    Object.assign(reset, { disabled: !mayStart, ariaDisabled: guard.locked });
    const ended = [run?.end?.n, run?.notes, run?.resume, run?.resume_problem, run?.session?.n];
    if (!hasChanged(run?.state, Boolean(trouble), mayStart, paused, at, interlock, ended)) return;
    const [color, title, text, ...buttons] = (run && message(session, reset)) ?? [];
    banner.dataset.tone = color;
    const words = html("p.words", html("strong", title), " ", text);
    fill(banner, title && [words, buttons.some(Boolean) && html("fieldset", buttons)]);
  };
}

function message(session, reset) {
  const { run } = session;
  if (run.state === "idle") return reply(session);
  if (run.state === "ended") return withWayOn(session, ending(session));
  if (run.state === "died") {
    return withWayOn(session, ["bad", `The run’s process died at ${clock(run.time)}, without a result.`, ""]);
  }
  if (run.state !== "live") return null;
  const { paused, at, interlock } = run.control ?? {};
  if (interlock?.state === "open") return ["bad", "Interlock open.", `The arm is stopped: ${interlock.cause}.`];
  if (interlock) return ["odd", "Interlock closed.", "Check that nobody is in the cell. The arm moves on a reset.", reset];
  return paused ? ["odd", "Paused", at ? ["before ", nodeLink(session, at)] : "with its progress kept."] : null;
}

function reply(session) {
  const { ready, said, reply, refused } = session.run.session;
  if (!ready) return null;
  if (reply) return [refused ? "bad" : "plain", said || "Help", html("span.reply", reply)];
  const { status } = session.run.end.result;
  if (!said && status === "success") return null;
  const [color, title, text, why] = ending(session);
  return [color, title, [text, status !== "success" && aside("To go on, give this instruction again, or another.")], why];
}

function ending(session) {
  const { result, node } = session.run.end;
  const steps = count(result.steps.length, "step");
  const [title, text] = {
    success: [`Success in ${steps}.`, GROUNDS[result.verified] ?? "The tree succeeded."],
    failure: [result.steps.length ? `Failed after ${steps}:` : "Failed before any step:", result.reason],
    halted: [
      result.plan?.length ? `Planned ${count(result.plan.length, "step")}:` : `Halted after ${steps}:`,
      result.reason,
    ],
  }[result.status];
  const words = [text, node && [" (at ", nodeLink(session, node), ")"], session.run.notes.map((note) => ` ${note}`)];
  const why = html("button", { onclick: () => showExplanation(session) }, "Ask why");
  return [tone({ type: "end", ...result }), title, words, result.status === "failure" && why];
}

/** Adds how to carry on a run that has ended, or to look back at it. */
function withWayOn(session, [color, title, text, why]) {
  const { run, trouble } = session;
  const command = (name) => html("code", `robostream ${name} ${run.as_argument}`);
  const way = trouble && run.resume ? "command" : run.resume;
  const hint = {
    page: "A resumed run starts paused, looks again, and repeats no finished step.",
    opening: "The run is being opened again…",
    command: ["To carry on, run ", command("resume")],
  }[way];
  const notes = [
    trouble && ["The inspector has closed. ", !hint && ["To look back, run ", command("inspect")]],
    run.resume_problem && `It could not be resumed: ${run.resume_problem}. `,
    hint,
  ];
  const attributes = { onclick: (event) => event.detail < 2 && session.resume(), disabled: session.mayStart ? null : "" };
  const button = way === "page" && html("button.primary", attributes, "Resume the run");
  return [color, title, [text, notes.some(Boolean) && aside(notes)], why, button];
}

const aside = (words) => html("span.aside", words);

function nodeLink(session, path) {
  const onclick = () => {
    session.seek(null);
    session.pick({ node: path });
  };
  const name = session.tree.find((node) => node.path === path)?.name ?? path.split("/").at(-1);
  return html("button.link", { onclick, title: path }, name);
}
