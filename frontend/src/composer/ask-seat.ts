// A follow-up to one seat. It stands beside the remembered council, and lasts for one question.
import { useMemo } from "react";
import type { Turn } from "../api/types";
import { PRIVATE } from "../auth/session";
import { parseList, useStored, writeStored } from "../lib/storage";

/** The turn that the next question is about. Its seat answers. */
export type AskedTurn = Pick<Turn, "id" | "seat" | "model">;

/** Addresses the chat's next question to the seat of `turn`. The draft stays as it is. */
export function askSeat(chatId: string, { id, seat, model }: AskedTurn): void {
  writeStored(askedSeatKey(chatId), JSON.stringify([id, seat, model]));
  document.querySelector<HTMLElement>(".composer > textarea")?.focus();
}

export function stopAskingSeat(chatId: string | undefined): void {
  writeStored(askedSeatKey(chatId), null);
}

export function useAskedTurn(chatId: string | undefined): AskedTurn | undefined {
  const stored = useStored(askedSeatKey(chatId));
  return useMemo(() => {
    const [id, seat, model] = parseList(stored)?.map(String) ?? [];
    return id && seat && model ? { id, seat, model } : undefined;
  }, [stored]);
}

function askedSeatKey(chatId = "new"): string {
  return `${PRIVATE}asked-seat:${chatId}`;
}
