import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isRefusal } from "../api/errors";
import type { Run } from "../api/types";
import { isActive } from "./progress";
import { applyEvent } from "./reducer";

/** Three missed heartbeats: a connection can die without ever closing. */
export const SILENCE_LIMIT_MS = 45_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

export interface Follower {
  connect(
    lastEventId: string | undefined,
    signal: AbortSignal,
  ): Promise<ReadableStream<Uint8Array>>;
  onRun(run: Run): void;
  onConnection(connected: boolean): void;
  signal: AbortSignal;
}

/**
 * Reports each state of a run until it ends or `signal` aborts, across dropped connections.
 * Rejects when the server refuses the stream.
 *
 * The first connection sends no event ID, so it opens with a snapshot. The run and its event ID
 * then only ever change together, which is why nothing is lost or applied twice.
 */
export async function followRun({ connect, onRun, onConnection, signal }: Follower): Promise<void> {
  let run: Run | undefined;
  let lastEventId: string | undefined;
  let failures = 0;

  function receive(message: EventSourceMessage) {
    run = fold(run, message);
    lastEventId = message.id ?? lastEventId;
    failures = 0;
    if (run && !signal.aborted) onRun(run);
  }

  while (!signal.aborted) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    let silence = setTimeout(hangUp, SILENCE_LIMIT_MS);
    signal.addEventListener("abort", hangUp);
    try {
      const stream = await connect(run && lastEventId, connection.signal);
      onConnection(true);
      await readMessages(stream, receive, () => {
        clearTimeout(silence);
        silence = setTimeout(hangUp, SILENCE_LIMIT_MS);
      });
    } catch (error) {
      if (isRefusal(error)) throw error;
      // Resuming would only deliver the unreadable message again.
      if (error instanceof SyntaxError) lastEventId = undefined;
    } finally {
      clearTimeout(silence);
      signal.removeEventListener("abort", hangUp);
      hangUp();
    }
    if (signal.aborted || (run && !isActive(run))) return;

    // One quick reconnection is routine behind a proxy, and not worth a warning.
    if (failures > 0) onConnection(false);
    const pause = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

function fold(run: Run | undefined, { event, data }: EventSourceMessage): Run | undefined {
  if (event === "snapshot") return JSON.parse(data);
  return run && applyEvent(run, { ...JSON.parse(data), type: event });
}

async function readMessages(
  stream: ReadableStream<Uint8Array>,
  onEvent: (message: EventSourceMessage) => void,
  onBytes: () => void,
): Promise<void> {
  const parser = createParser({ onEvent });
  const decoder = new TextDecoder();
  const reader = stream.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    onBytes();
    parser.feed(decoder.decode(read.value, { stream: true }));
  }
}
