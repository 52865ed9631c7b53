import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import type { components } from "../api/schema.gen";

export type UsageReport = components["schemas"]["UsageReport"];
export type DailyUsage = components["schemas"]["DailyUsage"];

/** `utc_offset` is in minutes east, and says where a day begins. */
export function useUsage(query: { days: number; everybody: boolean; utc_offset: number }) {
  return useQuery({
    queryKey: ["usage", query],
    queryFn: ({ signal }) => dataOf(api.GET("/api/v1/usage", { params: { query }, signal })),
    placeholderData: keepPreviousData,
  });
}
