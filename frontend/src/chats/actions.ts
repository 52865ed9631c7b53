import { navigate } from "wouter/use-browser-location";
import { api, withoutHistory } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import { emptyTray } from "../attachments/tray";
import { forgetUnsentNote, writeDraft } from "../composer/choices";
import { forgetPriorArtOf } from "../decisions/kept";
import { announceChange } from "../runs/chat-cache";
import { forgetRunDraftsOf } from "../runs/drafts";
import { chatIdIn } from "./guest-chat";
import { unlistGuestChat } from "./guest-chat-list";

export async function renameChat(chatId: string, title: string): Promise<void> {
  const params = withoutHistory(chatId);
  await api.PATCH("/api/v1/chats/{chat_id}", { params, body: { title } });
  announceChange(chatId);
}

export async function deleteChat(chatId: string): Promise<void> {
  const params = { path: { chat_id: chatId } };
  await api.DELETE("/api/v1/chats/{chat_id}", { params }).catch((error: unknown) => {
    // Deleted elsewhere already, which is what was asked for.
    if (!hasCode(error, "NOT_FOUND")) throw error;
  });
  if (chatIdIn(location.pathname) === chatId) navigate("/", { replace: true });
  queryClient.removeQueries({ queryKey: keys.chat(chatId) });
  unlistGuestChat(chatId);
  emptyTray(chatId);
  writeDraft(chatId, "");
  forgetRunDraftsOf(chatId);
  forgetUnsentNote(chatId);
  forgetPriorArtOf(chatId);
  announceChange(chatId);
}
