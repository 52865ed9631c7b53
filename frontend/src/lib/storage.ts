import { useSyncExternalStore } from "react";

const PREFIX = "roundtable:";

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

export function forgetStored(keyPrefix: string): void {
  for (const key of [...unsaved.keys(), ...savedKeys()]) {
    if (key.startsWith(keyPrefix)) writeStored(key, null);
  }
}

function savedKeys(): string[] {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ours.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** Calls back after any write, in this tab or another. */
export function watchStored(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", listener);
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
