import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, dataOf } from "../api/client";
import type { Run } from "../api/types";
import { chatQuery, putRun, refreshAfterRun, refreshChat, refreshStanding } from "./chat-cache";
import { followRun } from "./follow-run";
import { isActive } from "./progress";

/** However fast five seats write, the page is drawn at most this often. */
const DRAW_INTERVAL_MS = 50;

/** A chat, kept current by the stream of its active run. */
export function useChat(chatId: string) {
  const { data, error, refetch } = useQuery(chatQuery(chatId));
  const activeRunId = data?.runs.find(isActive)?.id;
  const connected = useRunStream(chatId, activeRunId);
  return { chat: data, error, refetch, activeRunId, connected };
}

function useRunStream(chatId: string, runId: string | undefined): boolean {
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    if (!runId) return;
    const leaving = new AbortController();
    let latest: Run;
    let timer: number | undefined;
    /** The round after which the run waits, as last drawn. */
    let pause: number | undefined;

    function draw() {
      clearTimeout(timer);
      timer = undefined;
      putRun(latest);
      const before = pause;
      pause = latest.status === "waiting" ? latest.steering.length : undefined;
      if (!isActive(latest)) void refreshAfterRun(chatId);
      else if (pause !== before) refreshStanding();
    }

    followRun({
      signal: leaving.signal,
      connect: (lastEventId, signal) => openStream(runId, lastEventId, signal),
      onConnection: setConnected,
      onRun(run) {
        latest = run;
        timer ??= window.setTimeout(draw, DRAW_INTERVAL_MS);
      },
      // A refused stream means that the chat has gone. Fetching it shows why.
    }).catch(() => refreshChat(chatId));

    return () => {
      leaving.abort();
      clearTimeout(timer);
      setConnected(true);
    };
  }, [chatId, runId]);

  return connected;
}

async function openStream(runId: string, lastEventId: string | undefined, signal: AbortSignal) {
  const call = api.GET("/api/v1/runs/{run_id}/events", {
    params: { path: { run_id: runId }, header: { "Last-Event-ID": lastEventId } },
    headers: { Accept: "text/event-stream" },
    parseAs: "stream",
    cache: "no-store",
    signal,
  });
  return (await dataOf(call)) as ReadableStream<Uint8Array>;
}
