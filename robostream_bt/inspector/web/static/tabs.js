// A panel's tabs. Each names its pane in aria-controls.

import { byId } from "./dom.js";

export function connectTabs(session) {
  for (const chosen of document.querySelectorAll("button.tab")) {
    chosen.onclick = () => {
      for (const tab of chosen.parentElement.querySelectorAll(".tab")) {
        tab.ariaPressed = tab === chosen;
        byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
      }
      session.changed();
    };
  }
}
