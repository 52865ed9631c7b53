// The guest chats that this browser has had open. The server keeps no list of a guest's chats.
import { useEffect, useMemo } from "react";
import type { Chat } from "../api/types";
import { PRIVATE } from "../auth/session";
import { parseList, readStored, useStored, writeStored } from "../lib/storage";

const KEY = `${PRIVATE}guest-chats`;

/** The server drops a guest's chat that has not been used for this long. */
export const GUEST_CHAT_HOURS = 24;

export type GuestChat = Pick<Chat, "id" | "title" | "updated_at">;

/** Most recently used first. */
export function useGuestChats(): GuestChat[] {
  const stored = useStored(KEY);
  return useMemo(() => parse(stored), [stored]);
}

/** Lists the open chat while it is a guest's, and no longer once it is saved or gone. */
export function useGuestChatListing(id: string, chat: Chat | "gone" | undefined): void {
  const { title, updated_at, saved } = (chat !== "gone" && chat) || {};
  const over = chat === "gone" || saved;
  useEffect(() => {
    if (over) unlistGuestChat(id);
    else if (title && updated_at) store([{ id, title, updated_at }, ...allBut(id)]);
  }, [id, title, updated_at, over]);
}

export function unlistGuestChat(id: string): void {
  store(allBut(id));
}

function allBut(id: string): GuestChat[] {
  return parse(readStored(KEY)).filter((chat) => chat.id !== id);
}

function store(chats: GuestChat[]): void {
  writeStored(KEY, chats.length > 0 ? JSON.stringify(chats) : null);
}

function parse(stored: string | null): GuestChat[] {
  const usedAt = (chat: unknown) => Date.parse(Object(chat).updated_at);
  const oldest = Date.now() - GUEST_CHAT_HOURS * 3_600_000;
  return (parseList(stored) ?? [])
    .filter((chat): chat is GuestChat => usedAt(chat) > oldest)
    .sort((one, other) => usedAt(other) - usedAt(one));
}
