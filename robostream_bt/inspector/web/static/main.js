// Each view takes the session, and gives the function that brings it up to date.

import { bannerView } from "./banner.js";
import { cameraView } from "./camera.js";
import { detailView } from "./detail.js";
import { directivesView } from "./directives.js";
import { headerView } from "./header.js";
import { logView } from "./log.js";
import { sceneView } from "./scene.js";
import { Session } from "./session.js";
import { timelineView } from "./timeline.js";
import { treeView } from "./tree.js";

const session = new Session();

// As listeners of their own, so that a fault in one view cannot freeze the others or the controls.
for (const view of [headerView, bannerView]) session.addEventListener("change", view(session));
for (const view of [treeView, detailView, cameraView, sceneView, directivesView, logView, timelineView]) {
  const update = view(session);
  session.addEventListener("change", () => session.moment && update());
}
addEventListener("resize", () => session.changed());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => session.changed());
session.follow();
