import type { Run } from "../api/types";
import { asParagraphs } from "../lib/format";
import { parseList, readStored, useStored, writeStored } from "../lib/storage";
import { runDraftKey } from "../runs/drafts";

/** The steering note being written. It is kept across a reload, and if the pause ends first. */
export function useUnsentNote(run: Run): [note: string, set: (note: string) => void] {
  const stored = useStored(runDraftKey(run, "steering"));
  return [unsentNote(stored, run), (note) => writeUnsentNote(run, note)];
}

export function addToUnsentNote(run: Run, text: string): void {
  const note = unsentNote(readStored(runDraftKey(run, "steering")), run);
  writeUnsentNote(run, asParagraphs(note, text));
}

/** The note's field. It exists while a run waits, once the pause's code has loaded. */
export function noteField(): HTMLTextAreaElement | null {
  return document.querySelector(".pause:not(.questions) textarea");
}

function writeUnsentNote(run: Run, note: string): void {
  const stored = note ? JSON.stringify([run.steering.length, note]) : null;
  writeStored(runDraftKey(run, "steering"), stored);
}

/**
 * The stored note, unless the run shows that it arrived: the reply to sending it may have been lost.
 * It is stored with the number of gates passed so far, so an equal earlier note does not count.
 */
export function unsentNote(stored: string | null, { steering }: Run): string {
  const [gatesPassed, note] = parseList(stored) ?? [];
  if (typeof gatesPassed !== "number" || typeof note !== "string") return "";
  return steering.slice(gatesPassed).some((each) => each.note === note.trim()) ? "" : note;
}
