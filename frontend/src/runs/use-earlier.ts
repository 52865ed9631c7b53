import { useMutation } from "@tanstack/react-query";
import { useCallback, useEffect } from "react";
import type { Chat } from "../api/types";
import { turnIdOf } from "../citations/record";
import { runsInHistory, useSpotlight } from "../citations/spotlight";
import { loadEarlier } from "./chat-cache";
import { holds } from "./paging";

/** The runs of a chat that the page has not loaded yet. */
export interface Earlier {
  runs: number;
  /** Whether the reader is being taken to one of them. */
  seeking: boolean;
  loading: boolean;
  error: Error | null;
  load(): void;
}

/**
 * Loads back to wherever a search (`found`), a link to a turn or the browser's history leads.
 * Undefined once the chat is whole.
 */
export function useEarlier(chat: Chat | undefined, found: string | null): Earlier | undefined {
  const jumpedTo = useSpotlight(({ current }) =>
    current?.passageId.startsWith("T") ? turnIdOf(current.passageId) : undefined,
  );
  const sought = chat?.earlier_runs
    ? [found, jumpedTo, ...runsInHistory()].find((id) => id && !holds(chat, id))
    : undefined;
  const { mutate, isPending, error } = useMutation({
    async mutationFn(id: typeof sought) {
      if (chat) await loadEarlier(chat.id, id ? (longer) => holds(longer, id) : undefined);
    },
  });
  const load = useCallback(() => mutate(sought), [mutate, sought]);
  useEffect(() => {
    // A page's first render still sees the jump of the chat before it, which has since been cleared.
    const cleared = sought === jumpedTo && !useSpotlight.getState().current;
    if (sought && !cleared) load();
  }, [sought, jumpedTo, load]);

  if (!chat?.earlier_runs) return undefined;
  return { runs: chat.earlier_runs, seeking: Boolean(sought), loading: isPending, error, load };
}
