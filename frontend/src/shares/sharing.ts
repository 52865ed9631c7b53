import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import { announceChange } from "../runs/chat-cache";

const PATH = "/api/v1/chats/{chat_id}/share";

const about = (chatId: string) => ({ params: { path: { chat_id: chatId } } });

/** Its key is under the chat's, so it is fetched again whenever the chat changes. */
export function useSharing(chatId: string) {
  return useQuery({
    queryKey: keys.sharing(chatId),
    queryFn: () => dataOf(api.GET(PATH, about(chatId))),
    // An old preview would show less than is about to be made public.
    gcTime: 0,
  });
}

/** With the digest of the preview on show, the server refuses to publish anything else. */
export async function publish(chatId: string, previewDigest: string): Promise<void> {
  const params = { ...about(chatId).params, query: { preview_digest: previewDigest } };
  try {
    await api.PUT(PATH, { params });
  } catch (error) {
    if (hasCode(error, "PREVIEW_OUTDATED")) await showChange(chatId);
    throw error;
  }
  await showChange(chatId);
}

export async function revoke(chatId: string): Promise<void> {
  await api.DELETE(PATH, about(chatId));
  await showChange(chatId);
}

/** Resolves once the dialog has the new state, so that it never shows the old one as the result. */
function showChange(chatId: string): Promise<void> {
  announceChange(chatId);
  return queryClient.refetchQueries({ queryKey: keys.sharing(chatId) }, { cancelRefetch: false });
}
