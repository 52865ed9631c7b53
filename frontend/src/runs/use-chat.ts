import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { api, dataOf } from "../api/client";
import { hasCode, isRefusal } from "../api/errors";
import type { Chat, Run } from "../api/types";
import { chatQuery, putRun, refreshAfterRun, refreshChat, refreshStanding } from "./chat-cache";
import { followRun } from "./follow-run";
import { asStopped, isActive } from "./progress";

/** However fast five seats write, the page is drawn at most this often. */
const DRAW_INTERVAL_MS = 50;

/**
 * A chat, kept current by the stream of its active run. If the server refuses a saved chat, it is
 * `missing` and is not shown. If the server no longer has a guest's chat, for example after a
 * restart, it is `lost` and stays on the page, which has the only copy.
 */
export function useChat(chatId: string) {
  const { data, error, refetch } = useQuery(chatQuery(chatId));
  const lost = data?.saved === false && hasCode(error, "NOT_FOUND");
  const missing = !lost && isRefusal(error);
  const chat = useMemo(() => (data && lost ? asEnded(data) : data), [data, lost]);
  const activeRunId = chat?.runs.find(isActive)?.id;
  const connected = useRunStream(chatId, activeRunId);
  return { chat, lost, missing, error, refetch, activeRunId, connected };
}

/** The runs of a lost chat cannot go on or be retried, so they are shown as ended. */
function asEnded(chat: Chat): Chat {
  return { ...chat, runs: chat.runs.map(asStopped) };
}

function useRunStream(chatId: string, runId: string | undefined): boolean {
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    if (!runId) return;
    const leaving = new AbortController();
    let latest: Run;
    let timer: number | undefined;
    /** The key of the gate at which the run was waiting when it was last drawn. */
    let gateKey: string | undefined;

    function draw() {
      clearTimeout(timer);
      timer = undefined;
      putRun(latest);
      const before = gateKey;
      gateKey = latest.gate?.key;
      if (!isActive(latest)) void refreshAfterRun(chatId);
      else if (gateKey !== before) refreshStanding();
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
