// Signing in by way of an identity provider: there, and back to /signin/callback.
import { anonymousApi, dataOf } from "../api/client";
import { roundTrip } from "../lib/round-trip";
import { enter } from "./sign-in";

const trip = roundTrip("sign-in", "/signin/callback", "/", "Signing in");

export const pageToKeep = trip.page;

export async function leaveForProvider(provider: string): Promise<void> {
  trip.leave(await dataOf(anonymousApi.POST("/api/v1/auth/begin", { body: { provider } })));
}

export async function returnFromProvider(query: URLSearchParams): Promise<void> {
  const attempt = trip.takeAttempt();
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
