// A question to one seat. It stands beside the remembered council, and lasts until it is sent.
import type { Run, Turn } from "../api/types";
import { focusComposer } from "../lib/focus";
import { parseList, useStored, writeStored } from "../lib/storage";
import { askedSeatKey } from "../runs/drafts";

export interface AskedSeat {
  label: string;
  model: string;
  /** The turn that the question is about. With one, the server finds the seat's role itself. */
  turn: string | null;
  role: string | null;
  may_ask: boolean;
}

/** Addresses the chat's next question to the seat of `turn`. The draft stays as it is. */
export function askSeat(chatId: string, { id, seat, model }: Turn): void {
  store(chatId, { label: seat, model, turn: id, role: null, may_ask: false });
  focusComposer();
}

/** Addresses the chat's next question as the direct `run` was addressed. */
export function askSeatAsIn({ chat_id, seats: [seat], about_turn: turn, may_ask }: Run): void {
  if (!seat) return;
  const { label, model, role } = seat;
  store(chat_id, { label, model, turn, role: role?.id ?? null, may_ask });
}

export function stopAskingSeat(chatId: string | undefined): void {
  writeStored(askedSeatKey(chatId), null);
}

export function useAskedSeat(chatId: string | undefined): AskedSeat | undefined {
  const [asked] = parseList(useStored(askedSeatKey(chatId))) ?? [];
  return typeof Object(asked).model === "string" ? (asked as AskedSeat) : undefined;
}

function store(chatId: string, asked: AskedSeat): void {
  writeStored(askedSeatKey(chatId), JSON.stringify([asked]));
}
