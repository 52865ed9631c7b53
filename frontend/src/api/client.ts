import createClient from "openapi-fetch";
import { claimsOf } from "../auth/claims";
import { expireSession, readToken, replaceToken, whileUserStays } from "../auth/session";
import { hasCode, readError, unreachable } from "./errors";
import type { components, paths } from "./schema.gen";

// The generated paths begin with /api/v1, so the setting works with or without it.
export const baseUrl = (import.meta.env.VITE_API_BASE_URL ?? "").replace(/(\/api\/v1)?\/?$/, "");

/** Every call either succeeds or throws an `ApiError`. */
export const api = createClient<paths>({ baseUrl, fetch: sendSignedIn });

/** It is outside the versioned API, so the OpenAPI document does not list it. */
interface WellKnown {
  "/.well-known/roundtable-audit-key": {
    get: {
      responses: { 200: { content: { "application/json": components["schemas"]["AuditKey"] } } };
    };
  };
}

/** Never says who is calling, even in a browser that is signed in. */
export const anonymousApi = createClient<paths & WellKnown>({ baseUrl, fetch: send });

/** For a request that answers with a chat whose runs are not needed. */
export function withoutHistory(chatId: string) {
  return { path: { chat_id: chatId }, query: { latest: 1 } };
}

export function bearer(token: string) {
  return { Authorization: `Bearer ${token}` };
}

function sendSignedIn(request: Request): Promise<Response> {
  if (request.headers.has("Authorization")) return send(request);
  return asCaller((token) => {
    if (token) request.headers.set("Authorization", bearer(token).Authorization);
    return send(request);
  });
}

/**
 * Makes a request with the browser's login, or with none for a guest. It ends the session if the
 * login is refused, and drops a reply that comes after its user was signed out.
 */
export async function asCaller<T>(request: (token: string | null) => Promise<T>): Promise<T> {
  const stay = whileUserStays();
  let token = readToken();
  try {
    if (token && isApiToken(token)) {
      await exchangeOnce(token);
      stay.throwIfAborted();
      token = readToken();
    }
    const reply = await request(token);
    stay.throwIfAborted();
    return reply;
  } catch (error) {
    // A late refusal of an old token must not end the session that replaced it.
    if (hasCode(error, "INVALID_TOKEN") && token && token === readToken()) expireSession();
    throw error;
  }
}

/** Earlier versions of the app stored a pasted API token as it was. Such a JWT has no expiry. */
function isApiToken(token: string): boolean {
  const claims = claimsOf(token);
  return claims !== undefined && claims?.exp === undefined;
}

let exchanging: Promise<void> | undefined;

/** The requests that a page begins with all wait for one exchange. */
function exchangeOnce(token: string): Promise<void> {
  const body = { token, remembered: true };
  exchanging ??= dataOf(anonymousApi.POST("/api/v1/auth/token", { body }))
    .then((login) => {
      if (readToken() === token) replaceToken(login.token);
    })
    .finally(() => {
      exchanging = undefined;
    });
  return exchanging;
}

async function send(request: Request): Promise<Response> {
  const response = await fetch(request).catch((error: unknown) => {
    throw request.signal.aborted ? error : unreachable();
  });
  if (response.ok) return response;
  throw await readError(response);
}

export async function dataOf<T>(call: Promise<{ data?: T }>): Promise<T> {
  const { data } = await call.catch((error: unknown) => {
    // A body that breaks off, or a page where JSON should be.
    throw error instanceof SyntaxError || error instanceof TypeError ? unreachable() : error;
  });
  if (data === undefined || data === null) throw unreachable();
  return data;
}
