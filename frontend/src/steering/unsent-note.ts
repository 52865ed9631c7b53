import type { Run } from "../api/types";
import { asParagraphs } from "../lib/format";
import { parseList, readStored, useStored, writeStored } from "../lib/storage";
import { runDraftKey } from "../runs/drafts";

/** The steering note being written. It outlasts a reload, and a pause that ends without it. */
export function useUnsentNote(run: Run): [note: string, set: (note: string) => void] {
  const stored = useStored(runDraftKey(run, "steering"));
  return [unsentNote(stored, run), (note) => writeUnsentNote(run, note)];
}

export function addToUnsentNote(run: Run, text: string): void {
  const note = unsentNote(readStored(runDraftKey(run, "steering")), run);
  writeUnsentNote(run, asParagraphs(note, text));
}

/** It is there while a run waits, once the pause's code has loaded. */
export function noteField(): HTMLTextAreaElement | null {
  return document.querySelector(".pause textarea");
}

function writeUnsentNote(run: Run, note: string): void {
  const stored = note ? JSON.stringify([run.steering.length, note]) : null;
  writeStored(runDraftKey(run, "steering"), stored);
}

/** The run itself says whether a note arrived, since the reply to sending it may not. */
export function unsentNote(stored: string | null, { steering }: Run): string {
  const [round, note] = parseList(stored) ?? [];
  if (typeof round !== "number" || typeof note !== "string") return "";
  return steering.slice(round).some((each) => each.note === note.trim()) ? "" : note;
}
