import { useSyncExternalStore } from "react";

const PREFIX = "roundtable:";

/** A page that the Back button brings out of the browser's cache has missed its storage events. */
const CHANGES = ["storage", "pageshow"];

/** Holds what localStorage refused, because it is full or blocked, until the page closes. */
const unsaved = new Map<string, string | null>();
const listeners = new Set<() => void>();

export function readStored(key: string): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function writeStored(key: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  for (const listener of listeners) listener();
}

export function storedKeys(keyPrefix: string): string[] {
  return [...unsaved.keys(), ...savedKeys()].filter((key) => key.startsWith(keyPrefix));
}

export function forgetStored(keyPrefix: string): void {
  for (const key of storedKeys(keyPrefix)) writeStored(key, null);
}

function savedKeys(): string[] {
  try {
    return ourKeysIn(localStorage);
  } catch {
    return [];
  }
}

/** Empties this tab's `sessionStorage` of the app's keys. */
export function forgetTabStorage(): void {
  try {
    for (const key of ourKeysIn(sessionStorage)) sessionStorage.removeItem(PREFIX + key);
  } catch {
    // Storage that is blocked holds nothing.
  }
}

function ourKeysIn(storage: Storage): string[] {
  const ours = Object.keys(storage).filter((key) => key.startsWith(PREFIX));
  return ours.map((key) => key.slice(PREFIX.length));
}

/** Calls back after any write, in this tab or another. */
export function watchStored(listener: () => void): () => void {
  listeners.add(listener);
  for (const type of CHANGES) addEventListener(type, listener);
  return () => {
    listeners.delete(listener);
    for (const type of CHANGES) removeEventListener(type, listener);
  };
}

export function useStored(key: string): string | null {
  return useSyncExternalStore(watchStored, () => readStored(key));
}

/** Undefined for nothing stored, and for damaged JSON. */
export function parseList(json: string | null): unknown[] | undefined {
  try {
    const value: unknown = JSON.parse(json ?? "");
    return Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
