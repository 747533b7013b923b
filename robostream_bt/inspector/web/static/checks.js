// A directive's checks, each as {name, ok}.

import { html, icon } from "./dom.js";

const MARKS = new Map([
  [true, ["SUCCESS", "passed"]],
  [false, ["FAILURE", "failed"]],
  [null, ["SKIPPED", "not reached"]],
]);

export function checkList(checks = []) {
  const item = ({ name, ok }) => {
    const [mark, word] = MARKS.get(ok);
    return html("li", { "data-mark": mark, title: word, "aria-label": `${name}: ${word}` }, icon(mark), name);
  };
  return html("ul.checks", checks.map(item));
}
