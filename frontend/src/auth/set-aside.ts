// A login that runs out is not its user's choice, so their unsent words wait for them, out of sight.
import { parseList, readStored, storedKeys, writeStored } from "../lib/storage";

const KEY = "set-aside";
const WAIT_MS = 24 * 3_600_000;

type SetAside = [owner: string, until: number, entries: [key: string, value: string | null][]];

export function setAside(owner: string, keyPrefix: string): void {
  const entries = storedKeys(keyPrefix).map((key) => [key, readStored(key)]);
  writeStored(KEY, JSON.stringify([owner, Date.now() + WAIT_MS, entries]));
}

/** Any sign-in ends the wait. Only the owner's brings the words back, and never over newer ones. */
export function takeBack(userId: string): void {
  const [owner, , entries = []] = waiting() ?? [];
  writeStored(KEY, null);
  if (owner !== userId) return;
  for (const [key, value] of entries) writeStored(key, readStored(key) ?? value);
}

export function dropIfOverdue(): void {
  if (!waiting()) writeStored(KEY, null);
}

function waiting(): SetAside | undefined {
  const stored = parseList(readStored(KEY)) as SetAside | undefined;
  return stored && stored[1] > Date.now() ? stored : undefined;
}
