import { navigate } from "wouter/use-browser-location";
import { create } from "zustand";
import { ApiError } from "../api/errors";
import type { Login } from "../api/types";
import {
  forgetStored,
  forgetTabStorage,
  readStored,
  useStored,
  watchStored,
  writeStored,
} from "../lib/storage";
import { claimsOf } from "./claims";
import { dropIfOverdue, setAside, takeBack } from "./set-aside";

const TOKEN = "token";

/** How far this machine's clock may be behind the server's. */
const CLOCK_SLACK_MS = 300_000;

/** Stored keys with this prefix are the user's own, and go when their login ends, however it does. */
export const PRIVATE = "private:";

/** The ID of that user. */
const OWNER = `${PRIVATE}owner`;

export const useSessionUi = create(() => ({
  signInOpen: false,
  /** Why the dialog opened, if the user had asked for something else. */
  signInReason: "",
  expired: false,
  /** How many users have been signed out since this page loaded. */
  departures: 0,
}));

let presence = new AbortController();

/** Aborts when the user is signed out, so that work they began can stop short of the next person. */
export function whileUserStays(): AbortSignal {
  return presence.signal;
}

export function readToken(): string | null {
  return readStored(TOKEN);
}

export function useSignedIn(): boolean {
  return useStored(TOKEN) !== null;
}

export function openSignIn(): void {
  openSignInBecause("");
}

export function openSignInBecause(signInReason: string): void {
  useSessionUi.setState({ signInOpen: true, signInReason });
}

/** What a guest wrote stays, and becomes the account's. What another account wrote goes first. */
export function beginSession({ token, user }: Login): void {
  if (readToken() && readStored(OWNER) !== user.id) forgetUser();
  takeBack(user.id);
  writeStored(OWNER, user.id);
  replaceToken(token);
  useSessionUi.setState({ signInOpen: false, expired: false });
}

/** For another token of the same account. */
export function replaceToken(token: string): void {
  writeStored(TOKEN, token);
}

export function endSession(): void {
  navigate("/");
  forgetUser();
}

/** For a login that the server refuses: it expired or was revoked, or its account was deleted. */
export function expireSession(): void {
  const [expiry, owner] = [claimsOf(readToken() ?? "")?.exp, readStored(OWNER)];
  if (owner && expiry && expiry * 1000 < Date.now() + CLOCK_SLACK_MS) setAside(owner, PRIVATE);
  forgetUser();
  useSessionUi.setState({ expired: true });
}

/** The token goes first, so that no other tab sees it without its owner. */
function forgetUser(): void {
  writeStored(TOKEN, null);
  forgetStored(PRIVATE);
}

interface Watcher {
  /** A guest has signed in. */
  onArrival(): void;
  /** A user has been signed out, or replaced by another. */
  onDeparture(): void;
}

/** Follows who is signed in, whichever tab changes that. Call it once, as the page loads. */
export function watchSession({ onArrival, onDeparture }: Watcher): () => void {
  dropIfOverdue();
  // Earlier versions of the app kept a user's words after their login had expired.
  if (!readToken() && readStored(OWNER)) forgetUser();

  const signedInAs = () => (readToken() ? (readStored(OWNER) ?? "") : null);
  let known = signedInAs();
  return watchStored(() => {
    const before = known;
    known = signedInAs();
    if (known === before) return;
    forgetTabStorage();
    if (before === null) return onArrival();
    presence.abort(new ApiError("You have been signed out.", "INVALID_TOKEN", 401));
    presence = new AbortController();
    onDeparture();
    useSessionUi.setState(({ departures }) => ({ departures: departures + 1 }));
  });
}
