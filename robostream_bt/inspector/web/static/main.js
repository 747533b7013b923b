// Each view takes the session, and gives the function that brings it up to date.

import { writeAddress } from "./address.js";
import { alertView } from "./alert.js";
import { bannerView } from "./banner.js";
import { breakpointsView } from "./breakpoints.js";
import { cameraView } from "./camera.js";
import { detailView } from "./detail.js";
import { directivesView } from "./directives.js";
import { findingsView } from "./findings.js";
import { headerView } from "./header.js";
import { logView } from "./log.js";
import { promptView } from "./prompt.js";
import { questionView } from "./question.js";
import { sceneView } from "./scene.js";
import { Session } from "./session.js";
import { signalsView } from "./signals.js";
import { connectTabs } from "./tabs.js";
import { timelineView } from "./timeline.js";
import { treeView } from "./tree.js";

const session = new Session();

// As listeners of their own, so that a fault in one view cannot freeze the others or the controls.
for (const view of [headerView, questionView, promptView, bannerView, alertView]) {
  session.addEventListener("change", view(session));
}
const panels = [treeView, detailView, breakpointsView, cameraView, sceneView, directivesView, findingsView];
for (const view of [...panels, logView, signalsView, timelineView]) {
  const update = view(session);
  session.addEventListener("change", () => session.moment && update());
}
session.addEventListener("change", () => writeAddress(session));
connectTabs(session);
addEventListener("resize", () => session.changed());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => session.changed());
session.follow();
