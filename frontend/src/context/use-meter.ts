import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import type { Context } from "../api/types";
import { announceChange, refreshChat } from "../runs/chat-cache";
import { readingOf } from "./reading";

/** The next run, which a compaction makes room for. */
interface NextRun {
  model: string[];
  rounds: number;
  web_search: boolean;
  attachment_id: string[];
}

export type Meter = ReturnType<typeof useMeter>;

/** How full the chat is by the estimate's `context`, and the controls of its compaction. */
export function useMeter(chatId: string | undefined, context: Context | undefined, query: NextRun) {
  const params = { path: { chat_id: chatId ?? "" }, query };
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
    reading: context && readingOf(context),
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
