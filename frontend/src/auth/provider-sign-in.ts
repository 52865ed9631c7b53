// Signing in by way of an identity provider: there, and back to /signin/callback.
import { anonymousApi, dataOf } from "../api/client";
import { enter } from "./sign-in";

// In sessionStorage, so that only the tab that began a sign-in can finish it.
const ATTEMPT = "roundtable:sign-in-attempt";
const PAGE = "roundtable:sign-in-page";

export async function leaveForProvider(provider: string): Promise<void> {
  const begun = await dataOf(anonymousApi.POST("/api/v1/auth/begin", { body: { provider } }));
  try {
    sessionStorage.setItem(ATTEMPT, begun.attempt);
    sessionStorage.setItem(PAGE, pageToKeep());
  } catch {
    throw new Error("Signing in needs this site to store data. Allow that in your browser.");
  }
  location.assign(begun.url);
}

/** The page on which the sign-in began. After a refusal, that is where the first try began. */
export function pageToKeep(): string {
  if (location.pathname !== "/signin/callback") return location.pathname;
  return sessionStorage.getItem(PAGE) ?? "/";
}

export async function returnFromProvider(query: URLSearchParams): Promise<void> {
  const attempt = sessionStorage.getItem(ATTEMPT);
  sessionStorage.removeItem(ATTEMPT);
  const [code, state, iss, error] = ["code", "state", "iss", "error"].map((name) =>
    query.get(name),
  );

  // Anyone can write a link to this page, so the words in it are never shown as ours.
  if (error === "access_denied")
    throw new Error("The sign-in was cancelled, or the provider declined it.");
  if (error) throw new Error("The provider could not complete the sign-in.");
  if (!attempt || !code || !state)
    throw new Error("No sign-in is under way in this tab. Start it again.");

  const body = { attempt, state, code, iss };
  const login = await dataOf(anonymousApi.POST("/api/v1/auth/finish", { body }));
  await enter(login, pageToKeep());
}
