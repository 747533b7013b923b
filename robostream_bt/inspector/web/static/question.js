// The open question, with what a motion that waits for a yes would do. Nothing else takes its place or moves it.

import { checkList } from "./checks.js";
import { byId, changeDetector, fill, html, insertWord } from "./dom.js";
import { Guard } from "./guard.js";

const LONGEST_ANSWER = 8000;

export function questionView(session) {
  const [row, guard, hasChanged] = [byId("question"), new Guard(session), changeDetector()];
  const words = html("input", { type: "text", "aria-label": "Your answer", maxlength: LONGEST_ANSWER });
  const showIt = html("button", { onclick: () => session.seek(null) }, "Back to live, to see it");
  let buttons = new Map();

  const open = () => (session.run?.state === "live" && session.run.control?.question ? session.run.control : null);
  const answer = (text) => session.send("answer", text, session.run.control.since?.question);
  const submit = (event) => words.value.trim() && guard.admits(event) && answer(words.value);
  words.onkeydown = (event) => void (event.key === "Enter" && session.mayStart && submit(event));
  session.addEventListener("point", (event) => {
    const control = open();
    if (control?.reading_back && buttons.has(event.detail)) buttons.get(event.detail).click();
    else if (control?.choices.length === 0) insertWord(words, event.detail);
    else return;
    event.preventDefault();
  });

  function build({ question, choices, reading_back }) {
    const { motion } = session.run;
    const named = (id) => session.moment.scene?.things.find((thing) => thing.id === id);
    const button = (choice) => {
      const onclick = (event) => (choice === "no" ? event.detail < 2 : guard.admits(event)) && answer(choice);
      const label = named(choice) ? `${named(choice).name.replace(` ${choice}`, "")} ${choice}` : choice;
      return [choice, html("button", { onclick }, label)];
    };
    buttons = new Map(choices.length ? choices.map(button) : [["", html("button", { onclick: submit }, "Answer")]]);
    words.value = "";
    const hint = reading_back && (choices.some(named) ? "Click it in a picture, or here." : "Nothing moves until you agree.");
    fill(
      row,
      html(
        "div.words",
        html("p", html("strong", question), " ", motion ? summary(motion) : hint, html("b.given")),
        motion?.checks && checkList(motion.checks.map((name) => ({ name, ok: true }))),
      ),
      html("fieldset", !choices.length && words, showIt, [...buttons.values()]),
    );
    if (!motion && !choices.some(named)) return;
    session.camera = null;
    byId("camera-panel").parentElement.scrollTo(0, 0);
  }

  return () => {
    const control = open();
    row.hidden = !control;
    if (hasChanged(control?.question, control?.since?.question)) control ? build(control) : fill(row);
    if (!control) return;
    guard.watch(control.since?.question);
    const unseen = Boolean(session.run.motion && session.place); // the pictures show another moment
    showIt.hidden = !unseen;
    for (const [choice, button] of buttons) {
      const refuses = choice === "no";
      button.disabled = refuses ? !session.inControl || control.answer === "no" : !session.mayStart || Boolean(control.answer) || unseen;
      button.ariaDisabled = !refuses && guard.locked;
    }
    const given = control.answer ? ` The answer is “${control.answer}”, and counts when the run goes on.` : "";
    fill(row.querySelector(".given"), given);
  };
}

function summary({ destination, seconds }) {
  const place = destination?.pose.slice(0, 3).map((value) => value.toFixed(3));
  return `${place ? `To ${place.join(", ")} m; ` : ""}${seconds.toFixed(1)} s of motion at full speed.`;
}
