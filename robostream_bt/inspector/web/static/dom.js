// Builds elements. Strings only ever become text nodes or attribute values, so no text can turn into markup.

export const byId = (id) => document.getElementById(id);

/** An element such as html("span.name", {title, onclick}, ...children). Empty children are left out. */
export const html = (selector, ...rest) => build("http://www.w3.org/1999/xhtml", selector, rest);
export const svg = (selector, ...rest) => build("http://www.w3.org/2000/svg", selector, rest);
export const icon = (name) => svg(`svg.icon.${name}`, svg("use", { href: `#icon-${name}` }));

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** Leaves text that is the same alone, and with it the user's selection. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Puts a word where the user was typing. */
export function insertWord(input, word) {
  const before = input.value.slice(0, input.selectionStart);
  input.setRangeText(`${/\S$/.test(before) ? " " : ""}${word} `, input.selectionStart, input.selectionEnd, "end");
  input.focus();
}

export const isPressed = (button) => button.ariaPressed === "true";

export function onToggle(button, changed) {
  button.addEventListener("click", () => {
    button.ariaPressed = !isPressed(button);
    changed();
  });
}

/** Gives a test of whether its arguments differ from those of its last call. */
export function changeDetector() {
  let before;
  return (...values) => before !== (before = JSON.stringify(values));
}

/** Scrolls a list, and nothing around it, so that a row out of view comes near its end, after what led to it. */
export function reveal(list, row) {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  const [above, below] = [inner.top - outer.top, inner.bottom - outer.bottom];
  if (above < 0 || below > 0) list.scrollTop += Math.min(below + outer.height / 5, above);
}

export function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  const [hours, minutes] = [Math.floor(tenths / 36000), Math.floor(tenths / 600) % 60];
  const rest = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function build(namespace, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  fill(element, rest);
  return element;
}
