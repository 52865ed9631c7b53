// The earlier decisions that the user has kept for a question that is not yet sent.
import { useMemo } from "react";
import { hasCode } from "../api/errors";
import type { Decision } from "../api/types";
import { PRIVATE } from "../auth/session";
import { parseList, readStored, useStored, writeStored } from "../lib/storage";

const KEY = `${PRIVATE}prior-art`;

/** `draft` is the chat in which the question is being written, and is absent on the first page. */
type Kept = Decision & { draft?: string };

export function useKeptPriorArt(chatId: string | undefined): Decision[] {
  const stored = useStored(KEY);
  return useMemo(() => parse(stored).filter(({ draft }) => draft === chatId), [stored, chatId]);
}

export function keepPriorArt(chatId: string | undefined, decisions: Decision[]): void {
  const others = parse(readStored(KEY)).filter(({ draft }) => draft !== chatId);
  store([...others, ...decisions.map((decision) => ({ ...decision, draft: chatId }))]);
}

export function dropPriorArt(chatId: string | undefined, ids: string[]): void {
  store(parse(readStored(KEY)).filter(({ draft, id }) => draft !== chatId || !ids.includes(id)));
}

/** Drops the decision that a refusal names by its ID. Returns the error to show. */
export function dropRefusedPriorArt(
  chatId: string | undefined,
  ids: string[],
  error: Error,
): Error {
  if (!hasCode(error, "UNKNOWN_DECISION")) return error;
  dropPriorArt(
    chatId,
    ids.filter((id) => error.message.includes(id)),
  );
  return new Error(
    "Nothing was sent, because a decision that you ticked has since been superseded or deleted. It is now left out, so you can send again.",
  );
}

/** For a deleted chat, whose decisions go with it. */
export function forgetPriorArtOf(chatId: string): void {
  store(parse(readStored(KEY)).filter((kept) => kept.draft !== chatId && kept.chat_id !== chatId));
}

function store(kept: Kept[]): void {
  writeStored(KEY, kept.length > 0 ? JSON.stringify(kept) : null);
}

function parse(stored: string | null): Kept[] {
  return (parseList(stored) ?? []).filter((each): each is Kept => Object(each).id !== undefined);
}
