import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { isDown, keys, POLL_MS, SLOW_POLL_MS } from "../api/queries";
import type { Estimate, NewEstimate } from "../api/types";
import { useSettled } from "../lib/use-settled";

export const TYPING_PAUSE_MS = 500;

interface Options {
  request: NewEstimate;
  enabled: boolean;
  /** Whether the request lacks something that will be sent, such as a file that is going up. */
  partial: boolean;
  /** Whether a run is under way with no turns, as one is while it waits for a compaction. */
  starting: boolean;
}

export interface Forecast {
  /** The last that the server gave. It may be for earlier choices. */
  estimate: Estimate | undefined;
  /** Whether its hits are those of the present choices. Typing does not change them. */
  hitsCurrent: boolean;
  /** Whether all of it is. */
  current: boolean;
  error: Error | null;
}

export function fetchEstimate(body: NewEstimate, signal: AbortSignal): Promise<Estimate> {
  return dataOf(api.POST("/api/v1/estimate", { body, signal }));
}

/** The next run's hits, price and window. No event tells of a compaction, so that is polled. */
export function useEstimate({ request, enabled, partial, starting }: Options): Forecast {
  const { question, max_cost_usd, ...chosen } = request;
  const typed = {
    question: useSettled(question, TYPING_PAUSE_MS),
    max_cost_usd: useSettled(max_cost_usd, TYPING_PAUSE_MS),
  };
  const choices = JSON.stringify(chosen);
  const { data, error, isPlaceholderData, isStale } = useQuery({
    queryKey: [...keys.estimate(request.chat_id ?? "new"), choices, typed],
    queryFn: async ({ signal }) => ({
      choices,
      estimate: await fetchEstimate({ ...chosen, ...typed }, signal),
    }),
    enabled,
    placeholderData: keepPreviousData,
    // So it is stale only from a change in the chat until the next reply.
    staleTime: Number.POSITIVE_INFINITY,
    refetchOnWindowFocus: "always",
    // An old reply could tell of a compaction that is long over.
    gcTime: 0,
    refetchInterval: ({ state }) => {
      if (state.error) return isDown(state.error) && SLOW_POLL_MS;
      return (starting || state.data?.estimate.context.compacting === true) && POLL_MS;
    },
  });

  const typing = typed.question !== question || typed.max_cost_usd !== max_cost_usd;
  const hitsCurrent = enabled && data?.choices === choices;
  return {
    estimate: enabled ? data?.estimate : undefined,
    hitsCurrent,
    current: hitsCurrent && !(typing || partial || isPlaceholderData || isStale || error),
    error,
  };
}
