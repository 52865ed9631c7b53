import { navigate } from "wouter/use-browser-location";
import { create } from "zustand";
import type { Login } from "../api/types";
import { forgetStored, readStored, useStored, watchStored, writeStored } from "../lib/storage";

const TOKEN = "token";

/** Stored keys with this prefix hold the user's own words, and go when they sign out. */
export const PRIVATE = "private:";

/** Whose words they are. */
const OWNER = `${PRIVATE}owner`;

export const useSessionUi = create(() => ({
  signInOpen: false,
  /** Why the dialog opened, if the user had asked for something else. */
  signInReason: "",
  expired: false,
}));

export function readToken(): string | null {
  return readStored(TOKEN);
}

export function useToken(): string | null {
  return useStored(TOKEN);
}

export function useSignedIn(): boolean {
  return useToken() !== null;
}

export function openSignIn(): void {
  openSignInBecause("");
}

export function openSignInBecause(signInReason: string): void {
  useSessionUi.setState({ signInOpen: true, signInReason });
}

/** What another account left, by expiring or by being replaced, goes first. */
export function beginSession({ token, user }: Login): void {
  if ((readStored(OWNER) ?? user.id) !== user.id) forgetStored(PRIVATE);
  writeStored(OWNER, user.id);
  writeStored(TOKEN, token);
  useSessionUi.setState({ signInOpen: false, expired: false });
}

export function endSession(): void {
  navigate("/");
  writeStored(TOKEN, null);
  forgetStored(PRIVATE);
}

/** Drafts stay, since the user did not choose to leave. */
export function expireSession(): void {
  writeStored(TOKEN, null);
  useSessionUi.setState({ expired: true });
}

/** Calls back when any tab signs in or out. */
export function watchSession(listener: () => void): () => void {
  let known = readToken();
  return watchStored(() => {
    if (known === readToken()) return;
    known = readToken();
    listener();
  });
}
