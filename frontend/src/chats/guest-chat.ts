// Keeping a guest's chat when they sign in.
import { useEffect } from "react";
import { api, bearer, dataOf, withoutHistory } from "../api/client";
import type { Chat } from "../api/types";
import { PRIVATE } from "../auth/session";
import { readStored, writeStored } from "../lib/storage";

const OPEN = `${PRIVATE}guest-chat`;

export function chatIdIn(page: string): string | undefined {
  return /^\/chat\/([^/]+)\/?$/.exec(page)?.[1];
}

/** `token` is for a login that the page has not yet taken up. */
export function claimChat(chatId: string, token?: string): Promise<Chat> {
  const params = withoutHistory(chatId);
  const headers = token ? bearer(token) : undefined;
  return dataOf(api.POST("/api/v1/chats/{chat_id}/claim", { params, headers }));
}

/** A one-time link opens in a fresh page, which has no other way to know what the guest had open. */
export function useOpenGuestChat(chat: Chat | undefined): void {
  const page = chat?.saved === false ? `/chat/${chat.id}` : undefined;
  useEffect(() => {
    if (!page) return;
    writeStored(OPEN, page);
    return () => {
      if (openGuestChatPage() === page) forgetOpenGuestChat();
    };
  }, [page]);
}

export function openGuestChatPage(): string | null {
  return readStored(OPEN);
}

export function forgetOpenGuestChat(): void {
  writeStored(OPEN, null);
}
