import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { components } from "../api/schema.gen";

export type FilterValues = components["schemas"]["ChatFilters"];

/** The tags, protocols and projects that the user's chats have. */
export function useFilterValues() {
  return useQuery({
    // Under the list's key, so that whatever refreshes the list refreshes these too.
    queryKey: [...keys.chatList, "filter-values"],
    queryFn: () => dataOf(api.GET("/api/v1/chat-filters")),
  });
}
