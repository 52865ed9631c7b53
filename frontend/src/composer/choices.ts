// What the composer remembers across reloads. Stored values may be stale or damaged.
import { useMemo } from "react";
import { useRoster } from "../api/queries";
import type { Mode, Model, ModelList } from "../api/types";
import { PRIVATE, useSignedIn } from "../auth/session";
import { asParagraphs } from "../lib/format";
import { parseList, readStored, useStored, writeStored } from "../lib/storage";
import { PROCEDURE_KEYS } from "./procedure";
import { idsOf, type Named, type Seating, seatingOf } from "./seating";

const SEARCH = `${PRIVATE}search`;

type Choice<T> = [value: T, set: (value: T) => void];

export function useMode(): Choice<Mode> {
  const mode = useStored("mode") === "auditable" ? "auditable" : "regular";
  return [mode, (chosen) => writeStored("mode", chosen)];
}

export function useSeating(list: ModelList | undefined): Seating {
  const [models, roles, template] = [
    useStored("council"),
    useStored("roles"),
    useStored("template"),
  ];
  const roster = useRoster(roles !== null || template !== null).data;
  return useMemo(() => {
    if (!list) return { council: [], template: undefined, gone: [] };
    const named = { models: parseList(models), roles: parseList(roles) ?? [], template };
    return seatingOf(named, list, roster);
  }, [models, roles, template, list, roster]);
}

export function chooseSeating(seating: Pick<Seating, "council" | "template">): void {
  rememberSeating(idsOf(seating));
}

export function rememberSeating({ models, roles, template }: Named): void {
  writeStored("council", models ? JSON.stringify(models) : null);
  writeStored("roles", roles.some(Boolean) ? JSON.stringify(roles) : null);
  writeStored("template", template);
}

/** The default seats take over the roles, unless every remembered seat is one of `models`. */
export function keepCouncilOnlyAmong(models: Model[]): void {
  const seats = parseList(readStored("council"));
  if (seats?.some((seat) => !models.some(({ id }) => id === seat))) writeStored("council", null);
}

/** It sends words to a third party, so it is not left on for the browser's next user. */
export function useWebSearch(list: ModelList | undefined): Choice<boolean> {
  const possible = useSignedIn() && list?.search === true;
  return [useStored(SEARCH) === "on" && possible, chooseWebSearch];
}

export function chooseWebSearch(on: boolean): void {
  writeStored(SEARCH, on ? "on" : null);
}

export function resetCouncil(): void {
  for (const key of ["council", "roles", "template", ...PROCEDURE_KEYS]) writeStored(key, null);
}

export function useDraft(chatId: string | undefined): Choice<string> {
  return [useStored(draftKey(chatId)) ?? "", (text) => writeDraft(chatId, text)];
}

export function readDraft(chatId: string | undefined): string {
  return readStored(draftKey(chatId)) ?? "";
}

export function writeDraft(chatId: string | undefined, text: string): void {
  writeStored(draftKey(chatId), text || null);
}

/** Puts `text` ahead of whatever the draft holds already. */
export function addToDraft(chatId: string | undefined, text: string): void {
  const draft = readDraft(chatId);
  if (!draft.startsWith(text)) writeDraft(chatId, asParagraphs(text, draft));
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

function draftKey(chatId: string | undefined): string {
  return `${PRIVATE}draft:${chatId ?? "new"}`;
}

function unsentNoteKey(chatId: string): string {
  return `${PRIVATE}note:${chatId}`;
}
