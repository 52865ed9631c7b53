import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import type { Sharing } from "../api/types";
import { announceChange } from "../runs/chat-cache";

const PATH = "/api/v1/chats/{chat_id}/share";

const about = (chatId: string) => ({ params: { path: { chat_id: chatId } } });

/** Its key is under the chat's, so it is fetched again whenever the chat changes. */
export function useSharing(chatId: string, includeFiles: boolean) {
  const params = { ...about(chatId).params, query: { include_files: includeFiles } };
  return useQuery({
    queryKey: [...keys.sharing(chatId), includeFiles],
    queryFn: () => dataOf(api.GET(PATH, { params })),
    // The switch keeps its place and the focus while the other preview loads.
    placeholderData: keepPreviousData,
    // An old preview would show less than is about to be made public.
    gcTime: 0,
  });
}

/** With the digest of the preview on show, the server refuses to publish anything else. */
export async function publish(chatId: string, { preview, preview_digest }: Sharing): Promise<void> {
  const query = { preview_digest, include_files: preview.includes_files };
  const params = { ...about(chatId).params, query };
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
