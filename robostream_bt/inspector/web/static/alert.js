// What is wrong with the page itself: its connection, its token, or a command that was not taken.

import { setToken, token } from "./address.js";
import { Refusal } from "./api.js";
import { byId, changeDetector, fill, html } from "./dom.js";

export function alertView(session) {
  const [access, complaint] = ["access", "complaint"].map(byId);
  const [accessChanged, complaintChanged] = [changeDetector(), changeDetector()];
  const address = html("input", { type: "password", placeholder: "Its address", "aria-label": "The inspector’s address" });
  const takeControl = () => {
    setToken(address.value);
    address.value = "";
    session.refresh();
  };
  address.onkeydown = (event) => void (event.key === "Enter" && takeControl());
  const field = html("fieldset", address, html("button", { onclick: takeControl }, "Take control"));
  const dismiss = html("fieldset", html("button", { onclick: () => session.pick({ complaint: null }) }, "Dismiss"));

  return () => {
    const [tone, title, text, asksForToken] = problem(session) ?? [];
    if (accessChanged(title, text)) {
      access.dataset.tone = tone;
      const { run } = session;
      const halting = tone === "bad" && run?.driven && [" To stop the arm now, run ", html("code", `robostream control ${run.as_argument} halt`)];
      fill(access, title && [html("p.words", html("strong", title), " ", text, halting), asksForToken && field]);
    }
    if (complaintChanged(session.complaint)) fill(complaint, session.complaint && [html("p.words", session.complaint), dismiss]);
  };
}

function problem({ run, trouble, stalled, inControl }) {
  const forbidden = trouble instanceof Refusal && trouble.status === 403;
  if (trouble instanceof Refusal && !forbidden) return ["bad", "The inspector refuses:", `${trouble.message}.`];
  if ((trouble || stalled) && !forbidden) {
    return run?.state !== "ended" ? ["bad", "No connection.", "The robot may still be moving. This page keeps trying."] : null;
  }
  const controllable = run && (run.driven || run.state === "idle" || run.resume === "page");
  if (!forbidden && (inControl || !controllable)) return null;
  const remedy = "Paste here, or open, the whole address that the inspector printed.";
  return token() === null
    ? ["plain", forbidden ? "This needs the token." : "View only.", remedy, true]
    : ["bad", "This page is not in control.", `Its token is not the inspector’s, as after a restart. ${remedy}`, true];
}
