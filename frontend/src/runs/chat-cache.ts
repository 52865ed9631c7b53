import { queryOptions } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { keys, queryClient } from "../api/queries";
import type { Chat, Run } from "../api/types";
import { isActive } from "./progress";

const otherTabs = new BroadcastChannel("roundtable:chats");
otherTabs.onmessage = ({ data: chatId }: MessageEvent<string>) => refreshChat(chatId);

export function chatQuery(chatId: string) {
  return queryOptions({
    queryKey: keys.chat(chatId),
    queryFn: ({ signal }) => fetchChat(chatId, signal),
  });
}

async function fetchChat(chatId: string, signal: AbortSignal): Promise<Chat> {
  const params = { path: { chat_id: chatId } };
  const chat = await dataOf(api.GET("/api/v1/chats/{chat_id}", { params, signal }));
  // The stream may be ahead of this reply, so a run that is still live stays as the stream has it.
  const live = queryClient.getQueryData<Chat>(keys.chat(chatId))?.runs.find(isActive);
  const runs = chat.runs.map((run) => (run.id === live?.id && isActive(run) ? live : run));
  return { ...chat, runs };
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
  const known = queryClient.getQueryData<Chat>(keys.chat(run.chat_id))?.runs.find(isActive);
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
