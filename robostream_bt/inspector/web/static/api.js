// Talks to the server.

import { token } from "./address.js";

const PATIENCE = 20_000; // ms after which a request counts as lost

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(`api/${path}`, { headers, signal: AbortSignal.timeout(PATIENCE), ...options });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

export const requestJson = async (path) => (await request(path)).json();
