import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { isDown, keys, SLOW_POLL_MS } from "../api/queries";
import type { paths } from "../api/schema.gen";

type ChatQuery = NonNullable<paths["/api/v1/chats"]["get"]["parameters"]["query"]>;

/** A chat must meet all that are set. */
export type Filters = Pick<
  ChatQuery,
  "tag" | "mode" | "protocol" | "project" | "state" | "decision"
>;

export function useChatList(search: string, filters: Filters) {
  const query = { ...filters, q: search || undefined, waiting_first: true };
  return useInfiniteQuery({
    queryKey: [...keys.chatList, query],
    queryFn: ({ pageParam: cursor, signal }) =>
      dataOf(api.GET("/api/v1/chats", { params: { query: { ...query, cursor } }, signal })),
    placeholderData: keepPreviousData,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    // Only the open chat has a stream, so the other chats' "running" marks are polled.
    refetchInterval: ({ state }) => {
      const chats = state.data?.pages.flatMap((page) => page.items);
      const working = chats?.some((chat) => chat.running && !chat.waiting);
      return working || isDown(state.error) ? SLOW_POLL_MS : false;
    },
  });
}
