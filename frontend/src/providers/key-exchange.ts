// Getting a key from OpenRouter: there, and back to /providers/callback.
import { api, dataOf } from "../api/client";
import type { Provider } from "../api/types";
import { roundTrip } from "../lib/round-trip";
import { changeSetup } from "./actions";

/** The name of the provider that an exchange makes. */
export const OPENROUTER = "openrouter";

const trip = roundTrip("key-exchange", "/providers/callback", "/providers", "Connecting");

export const pageOfExchange = trip.page;

export async function leaveForOpenRouter(): Promise<void> {
  trip.leave(await dataOf(api.POST("/api/v1/key-exchanges")));
}

export async function returnFromOpenRouter(query: URLSearchParams): Promise<Provider> {
  const attempt = trip.takeAttempt();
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
