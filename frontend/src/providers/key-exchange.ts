// Getting a key from OpenRouter: there, and back to /providers/callback.
import { api, dataOf } from "../api/client";
import type { Provider } from "../api/types";
import { changeSetup } from "./actions";

/** The name of the provider that an exchange makes. */
export const OPENROUTER = "openrouter";

// In sessionStorage, so that only the tab that began an exchange can finish it.
const ATTEMPT = "roundtable:key-exchange-attempt";
const PAGE = "roundtable:key-exchange-page";

export async function leaveForOpenRouter(): Promise<void> {
  const { url, attempt } = await dataOf(api.POST("/api/v1/key-exchanges"));
  try {
    sessionStorage.setItem(ATTEMPT, attempt);
    sessionStorage.setItem(PAGE, pageOfExchange());
  } catch {
    throw new Error("Connecting needs this site to store data. Allow that in your browser.");
  }
  location.assign(url);
}

/** The page on which the exchange began. After a refusal, that is where the first try began. */
export function pageOfExchange(): string {
  if (location.pathname !== "/providers/callback") return location.pathname;
  return sessionStorage.getItem(PAGE) ?? "/providers";
}

export async function returnFromOpenRouter(query: URLSearchParams): Promise<Provider> {
  const attempt = sessionStorage.getItem(ATTEMPT);
  sessionStorage.removeItem(ATTEMPT);
  const code = query.get("code");

  // Anyone can write a link to this page, so the words in it are never shown as ours.
  if (!attempt) {
    throw new Error(
      "No connection is under way in this tab. One that has finished is among your providers.",
    );
  }
  if (!code) throw new Error("The connection was cancelled, or OpenRouter declined it.");
  const body = { attempt, code };
  return changeSetup(() => dataOf(api.POST("/api/v1/key-exchanges/finish", { body })));
}
