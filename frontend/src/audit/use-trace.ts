import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";

export function useTrace(runId: string, index: number) {
  return useQuery({
    queryKey: keys.trace(runId, index),
    queryFn: () =>
      dataOf(
        api.GET("/api/v1/runs/{run_id}/calls/{index}", {
          params: { path: { run_id: runId, index } },
        }),
      ),
    staleTime: Number.POSITIVE_INFINITY,
  });
}
