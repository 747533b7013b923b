// What the address bar carries after its "#": the token on arrival, and the moment and the picks that a link keeps.

const PICKS = ["node", "object", "camera"];

const fragment = () => new URLSearchParams(location.hash.slice(1));
const show = (fields) => history.replaceState(null, "", fields.size ? `#${fields}` : location.pathname);

export const token = () => sessionStorage.getItem("token");

/** Takes a token, or a whole address that has one. */
export function setToken(text) {
  const given = text.match(/token=([^&\s]+)/)?.[1] ?? text.trim();
  sessionStorage.setItem("token", encodeURIComponent(given));
}

/** Moves the token out of the address bar, where a screenshot or a link would give it away. */
export function readAddress() {
  const fields = fragment();
  if (fields.get("token")) setToken(fields.get("token"));
  fields.delete("token");
  show(fields);
  const axis = ["line", "time"].find((name) => /^\d{1,12}(\.\d+)?$/.test(fields.get(name)));
  const place = axis ? { [axis]: axis === "line" ? parseInt(fields.get(axis)) : Number(fields.get(axis)) } : null;
  return { place, ...Object.fromEntries(PICKS.map((name) => [name, fields.get(name)])) };
}

export function writeAddress(session) {
  if (fragment().has("token")) return; // it has yet to be read
  const { line, time } = session.place ?? {};
  const kept = [["line", line], ["time", time?.toFixed(3)], ...PICKS.map((name) => [name, session[name]])];
  const fields = new URLSearchParams(kept.filter(([, value]) => value !== undefined && value !== null));
  if (String(fields) !== String(fragment())) show(fields);
}
