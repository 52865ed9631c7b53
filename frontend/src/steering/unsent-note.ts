import type { Run } from "../api/types";
import { parseList, useStored, writeStored } from "../lib/storage";
import { runDraftKey } from "../runs/drafts";

/** The steering note being written. It outlasts a reload, and a pause that ends without it. */
export function useUnsentNote(run: Run): [note: string, set: (note: string) => void] {
  const key = runDraftKey(run, "steering");
  return [
    unsentNote(useStored(key), run),
    (note) => writeStored(key, note ? JSON.stringify([run.steering.length, note]) : null),
  ];
}

/** The run itself says whether a note arrived, since the reply to sending it may not. */
export function unsentNote(stored: string | null, { steering }: Run): string {
  const [round, note] = parseList(stored) ?? [];
  if (typeof round !== "number" || typeof note !== "string") return "";
  return steering.slice(round).some((each) => each.note === note.trim()) ? "" : note;
}
