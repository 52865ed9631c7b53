import { useMutation } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import type { Chat, Decision, Run } from "../api/types";
import { announceChange, putRun } from "../runs/chat-cache";

export interface GateAnswer {
  key: string;
  /** Of the plan or the revision that the page has drawn. */
  sha256: string;
  outcome: Decision["outcome"];
  note: string;
}

export type Answering = ReturnType<typeof useAnswering>;

/** Whether an answer was refused because the run has gone on from what the page showed. */
export function isStale(error: unknown): boolean {
  return hasCode(error, "NOT_WAITING");
}

/** It belongs above the gate's form, since a refusal must outlast the gate that it was about. */
export function useAnswering(run: Run) {
  const params = { path: { run_id: run.id } };
  return useMutation({
    mutationFn: (body: GateAnswer) => api.POST("/api/v1/runs/{run_id}/gate", { params, body }),
    async onError(error, { key }) {
      if (!isStale(error)) return;
      // The page was behind, so its stream may be too. If that has moved meanwhile, it is newer.
      const now = await dataOf(api.GET("/api/v1/runs/{run_id}", { params })).catch(() => undefined);
      const shown = queryClient.getQueryData<Chat>(keys.chat(run.chat_id))?.runs;
      if (now && shown?.some(({ id, gate }) => id === run.id && gate?.key === key)) putRun(now);
    },
    onSettled: () => announceChange(run.chat_id),
  });
}
