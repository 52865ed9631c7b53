// A chat that has had no question yet. It has no title, so no list shows it.
import { api, dataOf } from "../api/client";
import type { Chat, Mode } from "../api/types";

export function createChat(mode: Mode, note = ""): Promise<Chat> {
  return dataOf(api.POST("/api/v1/chats", { body: { mode, context_note: note } }));
}

/** A send whose answer was lost may have started a run, so the server is asked first. */
export async function discardIfUnasked(chatId: string): Promise<void> {
  const params = { path: { chat_id: chatId } };
  try {
    const { runs } = await dataOf(api.GET("/api/v1/chats/{chat_id}", { params }));
    if (runs.length === 0) await api.DELETE("/api/v1/chats/{chat_id}", { params });
  } catch {
    // What remains is out of sight, and its files expire.
  }
}
