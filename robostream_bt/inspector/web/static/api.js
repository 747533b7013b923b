// Talks to the server.

const PATIENCE = 20_000; // ms after which a request counts as lost

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Moves the token out of the address bar, where a screenshot or a bookmark would give it away. */
function keepToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  sessionStorage.setItem("token", encodeURIComponent(token));
  history.replaceState(null, "", location.pathname);
}

keepToken();
addEventListener("hashchange", keepToken);

export const hasToken = () => sessionStorage.getItem("token") !== null;

export async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(PATIENCE), ...options });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

export const requestJson = async (path) => (await request(path)).json();
