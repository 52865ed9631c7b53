import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError, unreachable } from "../api/errors";
import type { Run } from "../api/types";
import { aRun, aTurn } from "../testing/builders";
import { followRun, SILENCE_LIMIT_MS } from "./follow-run";

const message = (seq: number, event: string, data: object) =>
  `id: 1:${seq}\r\nevent: ${event}\r\ndata: ${JSON.stringify(data)}\r\n\r\n`;
const encode = (text: string) => new TextEncoder().encode(text);

const TEXT = "né 🎉 重要";
const MESSAGES = [
  message(0, "snapshot", aRun({ turns: [aTurn()] })),
  message(1, "turn.delta", { turn_id: "T1", text: "né 🎉" }),
  `: ping\r\n\r\n${message(2, "from.the.future", { turn_id: "T1", text: "never" })}`,
  message(3, "turn.delta", { turn_id: "T1", text: " 重要" }),
  message(4, "run.finished", { status: "completed" }),
];
const BYTES = encode(MESSAGES.join(""));

type Connection = (signal: AbortSignal) => ReadableStream<Uint8Array>;

function sending(...packets: Uint8Array[]): Connection {
  return () =>
    new ReadableStream({
      start(stream) {
        for (const packet of packets) stream.enqueue(packet);
        stream.close();
      },
    });
}

const hanging: Connection = (signal) =>
  new ReadableStream({
    start(stream) {
      stream.enqueue(encode(MESSAGES.slice(0, 2).join("")));
      signal.addEventListener("abort", () => stream.error(signal.reason));
    },
  });

function failing(error: Error): Connection {
  return () => {
    throw error;
  };
}

/** Follows a run over the given connections, and then over one that resumes as a server would. */
function follow(...connections: Connection[]) {
  const leaving = new AbortController();
  const seen = { ids: [] as (string | undefined)[], connected: [] as boolean[], runs: [] as Run[] };
  const done = followRun({
    signal: leaving.signal,
    onRun: (run) => seen.runs.push(run),
    onConnection: (connected) => seen.connected.push(connected),
    async connect(id, signal) {
      seen.ids.push(id);
      const rest = MESSAGES.slice(id ? Number(id.slice(2)) + 1 : 0).join("");
      return (connections.shift() ?? sending(encode(rest)))(signal);
    },
  });
  return { seen, done, leaving, text: () => seen.runs.at(-1)?.turns[0]?.text };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a stream may be split into packets at any byte", async () => {
  for (let at = 0; at <= BYTES.length; at++) {
    const { done, text, seen } = follow(sending(BYTES.slice(0, at), BYTES.slice(at)));
    await done;
    expect([text(), seen.ids.length]).toEqual([TEXT, 1]);
  }
});

test("a connection may drop at any byte, and nothing is lost or repeated", async () => {
  for (let at = 0; at < BYTES.length; at++) {
    const { done, text, seen } = follow(sending(BYTES.slice(0, at)));
    await vi.advanceTimersByTimeAsync(1000);
    await done;
    expect([text(), seen.runs.length]).toEqual([TEXT, MESSAGES.length]);
  }
});

test("a silent connection is given up, and resumed after its last event", async () => {
  const { seen, text } = follow(hanging);
  await vi.advanceTimersByTimeAsync(SILENCE_LIMIT_MS - 1);
  expect(seen.ids).toEqual([undefined]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(seen.ids).toEqual([undefined, "1:1"]);
  expect(text()).toBe(TEXT);
});

test("an outage is reported, and so is its end", async () => {
  const { seen, text } = follow(failing(unreachable()), failing(unreachable()));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(seen.connected).toEqual([false, true]);
  expect(text()).toBe(TEXT);
});

test("a server that is busy, or has lost its database, is tried again", async () => {
  const { text } = follow(
    failing(new ApiError("Away.", "DATABASE_UNAVAILABLE", 503)),
    failing(new ApiError("Busy.", "SERVER_BUSY", 429)),
  );
  await vi.advanceTimersByTimeAsync(10_000);
  expect(text()).toBe(TEXT);
});

test("an unreadable message leads to a fresh snapshot", async () => {
  const { seen, text } = follow(sending(encode(`${MESSAGES[0]}event: notice\ndata: {\n\n`)));
  await vi.advanceTimersByTimeAsync(1000);
  expect(seen.ids).toEqual([undefined, undefined]);
  expect(text()).toBe(TEXT);
});

test("a refusal is not retried", async () => {
  const { done } = follow(failing(new ApiError("Gone.", "NOT_FOUND", 404)));
  await expect(done).rejects.toThrow("Gone.");
});

test("leaving hangs up for good", async () => {
  const { done, leaving, seen } = follow(hanging);
  await vi.advanceTimersByTimeAsync(1);
  leaving.abort();
  await done;
  expect([seen.ids.length, vi.getTimerCount()]).toEqual([1, 0]);
});
