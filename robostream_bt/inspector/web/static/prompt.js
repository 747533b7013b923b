// Where the operator of a session types its next line, and names an object.

import { byId, insertWord, setText } from "./dom.js";

export function promptView(session) {
  const [row, line, teach, name] = ["prompt", "line", "teach", "name"].map(byId);
  const isReady = () => session.run?.state === "idle" && session.run.session.ready && session.mayStart;
  let sentAt = null;

  async function say(text, input) {
    const { tick } = session.run.session;
    if (!isReady() || !input.value.trim() || sentAt === session.run.session.n) return;
    sentAt = session.run.session.n;
    if (await session.send("say", text, tick)) {
      input.value = "";
      session.pick({ object: null });
      session.seek(null);
    } else sentAt = null;
  }

  const actions = [
    [line, byId("say"), () => say(line.value, line)],
    [name, byId("call"), () => say(`call ${session.object} ${name.value}`, name)],
  ];
  for (const [input, button, action] of actions) {
    button.onclick = action;
    input.onkeydown = (event) => void (event.key === "Enter" && action());
  }
  line.onkeyup = (event) => {
    if (event.key === "ArrowUp" && !line.value) line.value = session.run.session.said ?? "";
  };
  session.addEventListener("point", (event) => {
    if (row.hidden || !line.value.trim()) return;
    insertWord(line, event.detail);
    event.preventDefault();
  });

  return () => {
    const wasHidden = row.hidden;
    row.hidden = session.run?.state !== "idle";
    if (row.hidden) return;
    if (wasHidden && matchMedia("(pointer: fine)").matches) line.focus();
    for (const [, button] of actions) button.disabled = !isReady();
    teach.hidden = !session.object;
    setText(byId("named"), `Call ${session.object}`);
  };
}
