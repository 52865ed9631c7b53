import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { isDown, keys, POLL_MS, SLOW_POLL_MS } from "../api/queries";
import type { Mode } from "../api/types";
import { announceChange, refreshChat } from "../runs/chat-cache";

/** The next run, as far as it is chosen. */
interface NextRun {
  model: string[];
  rounds: number;
  web_search: boolean;
  attachment_id: string[];
}

interface Options {
  chatId: string | undefined;
  mode: Mode;
  query: NextRun;
  enabled: boolean;
  /** Whether a run is under way with no turns, as one is while it waits for a compaction. */
  starting: boolean;
}

export type Meter = ReturnType<typeof useMeter>;

/** How full the chat is, and its compaction. No event tells of one, so it is polled. */
export function useMeter({ chatId, mode, query, enabled, starting }: Options) {
  const params = { path: { chat_id: chatId ?? "" }, query };
  const { data: context } = useQuery({
    queryKey: [...keys.context(chatId ?? mode), query],
    queryFn: ({ signal }) =>
      dataOf(
        chatId
          ? api.GET("/api/v1/chats/{chat_id}/context", { params, signal })
          : api.GET("/api/v1/context", { params: { query: { ...query, mode } }, signal }),
      ),
    enabled,
    placeholderData: keepPreviousData,
    // An old reading could tell of a compaction that is long over.
    gcTime: 0,
    refetchInterval: ({ state }) => {
      if (state.error) return isDown(state.error) && SLOW_POLL_MS;
      return (starting || state.data?.compacting === true) && POLL_MS;
    },
  });
  const compact = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/chats/{chat_id}/compact", { params })),
    onSettled: () => announceChange(params.path.chat_id),
  });
  const stop = useMutation({
    mutationFn: () =>
      api.DELETE("/api/v1/chats/{chat_id}/compact", { params: { path: params.path } }),
    onSettled: () => announceChange(params.path.chat_id),
  });

  const reported = context?.compacting ?? false;
  const wasReported = useRef(false);
  useEffect(() => {
    if (chatId && wasReported.current && !reported) refreshChat(chatId);
    wasReported.current = reported;
  }, [chatId, reported]);

  function dismissError() {
    if (compact.error) compact.reset();
    if (stop.error) stop.reset();
  }

  return {
    context: enabled ? context : undefined,
    compacting: reported || compact.isPending,
    error: stop.error ?? (hasCode(compact.error, "COMPACTION_STOPPED") ? null : compact.error),
    dismissError,
    compact() {
      dismissError();
      compact.mutate();
    },
    stop: () => stop.mutate(),
  };
}
