import { queryOptions } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { keys, queryClient } from "../api/queries";
import type { Chat, Run } from "../api/types";
import { joined, keepUnchanged, PAGE_RUNS, type RunSource, reachBack, renewed } from "./paging";
import { isActive } from "./progress";

const otherTabs = new BroadcastChannel("roundtable:chats");
otherTabs.onmessage = ({ data: chatId }: MessageEvent<string>) => refreshChat(chatId);

export function chatQuery(chatId: string) {
  return queryOptions({
    queryKey: keys.chat(chatId),
    queryFn: ({ signal }) => fetchChat(chatId, signal),
    structuralSharing: keepUnchanged,
  });
}

export function cachedChat(chatId: string): Chat | undefined {
  return queryClient.getQueryData<Chat>(keys.chat(chatId));
}

async function fetchChat(chatId: string, signal: AbortSignal): Promise<Chat> {
  const params = { path: { chat_id: chatId }, query: { latest: PAGE_RUNS } };
  const latest = await dataOf(api.GET("/api/v1/chats/{chat_id}", { params, signal }));
  return renewed(latest, () => cachedChat(chatId), runsOf(chatId, signal));
}

/** Adds a page of earlier runs to the cached chat, or as many as it takes to have `enough`. */
export async function loadEarlier(chatId: string, enough?: (chat: Chat) => boolean): Promise<void> {
  const start = cachedChat(chatId);
  if (!start) return;
  const longer = enough
    ? await reachBack(start, enough, runsOf(chatId))
    : await reachBack(start, (chat) => chat !== start, runsOf(chatId), PAGE_RUNS);
  queryClient.setQueryData<Chat>(keys.chat(chatId), (chat) => chat && joined(longer, chat));
}

function runsOf(chatId: string, signal?: AbortSignal): RunSource {
  return {
    before(before, limit) {
      const params = { path: { chat_id: chatId }, query: { before, limit } };
      return dataOf(api.GET("/api/v1/chats/{chat_id}/runs", { params, signal }));
    },
    one(runId) {
      const params = { path: { run_id: runId } };
      return dataOf(api.GET("/api/v1/runs/{run_id}", { params, signal }));
    },
  };
}

export function putRun(run: Run): void {
  queryClient.setQueryData<Chat>(keys.chat(run.chat_id), (chat) => {
    if (!chat) return undefined;
    const index = chat.runs.findIndex(({ id }) => id === run.id);
    return { ...chat, runs: index < 0 ? [...chat.runs, run] : chat.runs.with(index, run) };
  });
}

/** Shows a run that this tab has just started or retried, here and in every other tab. */
export function announceRun(run: Run): void {
  const known = cachedChat(run.chat_id)?.runs.find(isActive);
  if (known?.id !== run.id) putRun(run);
  announceChange(run.chat_id);
}

export function announceChange(chatId: string): void {
  refreshChat(chatId);
  otherTabs.postMessage(chatId);
}

export function refreshChat(chatId: string): void {
  void refresh(keys.chat(chatId), keys.estimate(chatId), keys.chatList, keys.me, keys.priorArt);
}

/** The sidebar's marks and the hits that are left, which change as a run pauses, goes on or ends. */
export function refreshStanding(): void {
  void refresh(keys.chatList, keys.me);
}

/**
 * A compaction may begin as a run ends. With the meter read first, either the meter reports it,
 * or it is over and the chat has its summary.
 */
export async function refreshAfterRun(chatId: string): Promise<void> {
  refreshStanding();
  await refresh(keys.estimate(chatId));
  await refresh(keys.chat(chatId));
}

function refresh(...queryKeys: string[][]) {
  return Promise.all(queryKeys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}
