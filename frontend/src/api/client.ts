import createClient from "openapi-fetch";
import { expireSession, readToken } from "../auth/session";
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

export function bearer(token: string) {
  return { Authorization: `Bearer ${token}` };
}

async function sendSignedIn(request: Request): Promise<Response> {
  const token = request.headers.has("Authorization") ? null : readToken();
  if (token) request.headers.set("Authorization", bearer(token).Authorization);
  try {
    return await send(request);
  } catch (error) {
    throw noticeExpiry(error, token);
  }
}

/** Ends the session if `error` says that its token is no longer good. Returns the error. */
export function noticeExpiry(error: unknown, token: string | null): unknown {
  // A late refusal of an old token must not end the session that replaced it.
  if (hasCode(error, "INVALID_TOKEN") && token && token === readToken()) expireSession();
  return error;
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
