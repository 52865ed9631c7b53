import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy } from "react";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { Decision } from "../api/types";
import { count } from "../lib/format";
import { useSettled } from "../lib/use-settled";
import { OnDemand } from "../ui/on-demand";

const PriorArtOffer = lazy(() => import("./prior-art-offer"));

/** At most 120 searches a minute, which is half of what the server allows. */
const TYPING_PAUSE_MS = 500;

export interface Keeping {
  kept: Decision[];
  onKeep(kept: Decision[]): void;
  /** Called when a decision that had the focus leaves the list. */
  onRemoved(): void;
}

/** Offers the user's earlier decisions that the question resembles. */
export function PriorArt({ question: typed, ...keeping }: Keeping & { question: string }) {
  const question = useSettled(typed.trim(), TYPING_PAUSE_MS);
  // A search that fails offers nothing, and is not worth an interruption.
  const { data } = useQuery({
    queryKey: [...keys.priorArt, question],
    queryFn: ({ signal }) =>
      question
        ? dataOf(api.POST("/api/v1/prior-art", { body: { question }, signal }))
        : { items: [] },
    placeholderData: keepPreviousData,
    gcTime: 0,
    retry: false,
    refetchInterval: false,
  });
  const offered = (typed.trim() && data?.items) || [];
  const summary = offered.length > 0 ? count(offered.length, "similar earlier decision") : "";

  return (
    <>
      <p className="sr-only" aria-live="polite">
        {summary}
      </p>
      {offered.length + keeping.kept.length > 0 && (
        <OnDemand>
          <PriorArtOffer offered={offered} summary={summary} {...keeping} />
        </OnDemand>
      )}
    </>
  );
}
