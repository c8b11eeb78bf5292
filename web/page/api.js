/* Requests to the server. Paths are relative, so that the page works under a proxy's sub-path. */
/** @import {Query} from "./route.js" */
import { queryParams } from "./route.js";
import { Outage, Refusal } from "./source.js";

const PATIENCE_MS = 120_000;
const TOO_MANY_REQUESTS = 429;

/** @typedef {{query?: Query, method?: string, body?: object, patience?: number}} Request */

/** @param {string} path @param {Request & {token?: string}} request @returns {Promise<any>} */
export async function askServer(path, request = {}) {
  const { query = {}, body, method = body ? "POST" : "GET", token } = request;
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  let response, answer;
  try {
    response = await fetch(`api/${path}?${queryParams(query)}`, {
      method, headers, body: JSON.stringify(body), cache: "no-store",
      signal: AbortSignal.timeout(request.patience ?? PATIENCE_MS),
    });
    answer = await response.json();
  } catch (cause) {
    throw new Outage("the server cannot be reached", { cause });
  }
  const { ok, status } = response;
  if (ok) return answer;
  const message = `${answer?.error ?? `the server answered with status ${status}`}`; // a proxy's
  if (status >= 500 || status === TOO_MANY_REQUESTS) throw new Outage(message);
  throw new Refusal(message, status, answer?.cause);
}
