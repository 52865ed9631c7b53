// What the composer remembers across reloads. Stored values may be stale or damaged.
import { useMemo } from "react";
import type { Mode, Model, ModelList } from "../api/types";
import { PRIVATE, useSignedIn } from "../auth/session";
import { useStored, writeStored } from "../lib/storage";
import { DEFAULT_ROUNDS, MAX_ROUNDS, MAX_SEATS, MIN_ROUNDS, MIN_SEATS } from "./limits";

type Choice<T> = [value: T, set: (value: T) => void];

export function useMode(): Choice<Mode> {
  const mode = useStored("mode") === "auditable" ? "auditable" : "regular";
  return [mode, (chosen) => writeStored("mode", chosen)];
}

export function useRounds(): Choice<number> {
  const stored = Number(useStored("rounds"));
  const valid = Number.isInteger(stored) && stored >= MIN_ROUNDS && stored <= MAX_ROUNDS;
  return [valid ? stored : DEFAULT_ROUNDS, (chosen) => writeStored("rounds", String(chosen))];
}

export function useCouncil(list: ModelList | undefined): Choice<Model[]> {
  const stored = useStored("council");
  const council = useMemo(() => (list ? seatCouncil(stored, list) : []), [stored, list]);
  return [council, (models) => writeStored("council", JSON.stringify(models.map(({ id }) => id)))];
}

/** It sends words to a third party, so it is not left on for the browser's next user. */
export function useWebSearch(list: ModelList | undefined): Choice<boolean> {
  const key = `${PRIVATE}search`;
  const possible = useSignedIn() && list?.search === true;
  return [useStored(key) === "on" && possible, (on) => writeStored(key, on ? "on" : null)];
}

export function resetCouncil(): void {
  writeStored("council", null);
  writeStored("rounds", null);
}

/** The stored council, less any model no longer on offer. If that breaks it, the default one. */
export function seatCouncil(stored: string | null, list: ModelList): Model[] {
  const offered = (ids: unknown[]) =>
    ids.flatMap((id) => list.models.find((model) => model.id === id) ?? []).slice(0, MAX_SEATS);
  const chosen = parseList(stored);
  if (!chosen) return offered(list.default_seats);
  const council = offered(chosen);
  const broken = council.length < chosen.length && council.length < MIN_SEATS;
  return broken ? offered(list.default_seats) : council;
}

function parseList(json: string | null): unknown[] | undefined {
  try {
    const value: unknown = JSON.parse(json ?? "");
    return Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function useDraft(chatId: string | undefined): Choice<string> {
  const key = draftKey(chatId);
  return [useStored(key) ?? "", (text) => writeStored(key, text || null)];
}

/** A new chat starts with its mode's last note. An existing chat keeps its own. */
export function useNote(mode: Mode, chatId: string | undefined, savedNote = ""): Choice<string> {
  const modeKey = `${PRIVATE}note:${mode}`;
  const note = useStored(chatId ? unsentNoteKey(chatId) : modeKey) ?? savedNote;
  return [
    note,
    (text) => {
      writeStored(modeKey, text || null);
      if (chatId) writeStored(unsentNoteKey(chatId), text);
    },
  ];
}

export function forgetUnsentNote(chatId: string): void {
  writeStored(unsentNoteKey(chatId), null);
}

export function forgetDraft(chatId: string): void {
  writeStored(draftKey(chatId), null);
}

function draftKey(chatId: string | undefined): string {
  return `${PRIVATE}draft:${chatId ?? "new"}`;
}

function unsentNoteKey(chatId: string): string {
  return `${PRIVATE}note:${chatId}`;
}
