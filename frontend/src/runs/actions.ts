import { api, dataOf } from "../api/client";
import type { Run } from "../api/types";
import { announceRun, refreshChat } from "./chat-cache";

export async function stopRun(runId: string): Promise<void> {
  const params = { path: { run_id: runId } };
  const run = await dataOf(api.POST("/api/v1/runs/{run_id}/stop", { params }));
  refreshChat(run.chat_id);
}

export async function retryResult(run: Run): Promise<void> {
  const params = { path: { run_id: run.id } };
  announceRun(await dataOf(api.POST("/api/v1/runs/{run_id}/retry", { params })));
}
