import { expect, test } from "vitest";
import type { Chat, Run } from "../api/types";
import { aRun, aTurn } from "../testing/builders";
import { holds, joined, keepUnchanged, type RunSource, reachBack, renewed } from "./paging";

/** A chat on a server, whose run number `n` is `Rn` and has the turn `Tn`. */
function serve(length: number, fields: Partial<Chat> = {}) {
  const runs = Array.from({ length }, (_, index) =>
    aRun({ id: `R${index + 1}`, status: "completed", turns: [aTurn({ id: `T${index + 1}` })] }),
  );
  const requests: string[] = [];
  const copy = (from: number, to?: number) => structuredClone(runs.slice(from, to));
  const indexOf = (runId: string) => runs.findIndex(({ id }) => id === runId);
  const source: RunSource = {
    async before(runId, limit) {
      requests.push(`before ${runId}`);
      const earlier_runs = Math.max(0, indexOf(runId) - limit);
      return { items: copy(earlier_runs, indexOf(runId)), earlier_runs };
    },
    async one(runId) {
      requests.push(runId);
      return structuredClone(runs[indexOf(runId)] as Run);
    },
  };
  return {
    source,
    requests,
    change: (runId: string, changes: Partial<Run>) =>
      Object.assign(runs[indexOf(runId)] as Run, changes),
    /** The chat as it was when it had `to` runs. */
    latest: (count = 10, to = length) =>
      ({ saved: true, ...fields, runs: copy(to - count, to), earlier_runs: to - count }) as Chat,
  };
}

/** The numbers of the first and last run, after a check that none is missing or repeated. */
function span(chat: Chat | undefined): [number, number] {
  const { runs, earlier_runs } = chat as Chat;
  expect(runs.map(({ id }) => id)).toEqual(runs.map((_, at) => `R${earlier_runs + at + 1}`));
  return [earlier_runs + 1, earlier_runs + runs.length];
}

test.each([
  ["T295", 291, 0],
  ["T290", 241, 1],
  ["R200", 191, 2],
  ["nothing", 1, 6],
])("seeking %s loads back to run %i, in %i requests", async (id, first, requests) => {
  const server = serve(300);
  const chat = await reachBack(server.latest(), (each) => holds(each, id), server.source);
  expect(span(chat)).toEqual([first, 300]);
  expect(server.requests).toHaveLength(requests);
});

test("a chat opens, and is renewed, with no request but the first", async () => {
  const { latest, source, requests } = serve(300);
  expect(span(await renewed(latest(), () => undefined, source))).toEqual([291, 300]);
  expect(span(await renewed(latest(), () => latest(40, 299), source))).toEqual([260, 300]);
  expect(requests).toEqual([]);
});

test("many runs that were asked elsewhere leave no gap", async () => {
  const { latest, source } = serve(300);
  expect(span(await renewed(latest(), () => latest(30, 200), source))).toEqual([171, 300]);
});

test("a page that arrives after a new run keeps that run", () => {
  const { latest } = serve(30);
  expect(span(joined(latest(20, 29), latest(11)))).toEqual([10, 30]);
  expect(span(joined(latest(20), latest(25)))).toEqual([6, 30]);
});

test("a guest's chat is loaded whole", async () => {
  const { latest, source } = serve(12, { saved: false });
  expect(span(await renewed(latest(), () => undefined, source))).toEqual([1, 12]);
});

test("an early run that is being retried is loaded, and stays as the stream has it", async () => {
  const { latest, source, change } = serve(100, { running: true });
  change("R50", { status: "running" });
  const opened = await renewed(latest(), () => undefined, source);
  expect(span(opened)).toEqual([41, 100]);

  const streamed = { ...(opened.runs[9] as Run), conclusion_draft: "So far" };
  const shown = { ...opened, runs: opened.runs.with(9, streamed) };
  expect((await renewed(latest(), () => shown, source)).runs[9]).toBe(streamed);
});

test("an early run that was retried elsewhere gets its result", async () => {
  const { latest, source, change, requests } = serve(30);
  change("R1", { status: "failed", retryable: true });
  const shown = latest(30);
  change("R1", { status: "completed", retryable: false, conclusion: "Yes." });
  expect((await renewed(latest(), () => shown, source)).runs[0]?.conclusion).toBe("Yes.");
  expect(requests).toEqual(["R1"]);
});

test("runs keep their identity when earlier ones are added", () => {
  const { latest } = serve(30);
  const shown = latest();
  const longer = keepUnchanged(shown, latest(20)) as Chat;
  expect(span(longer)).toEqual([11, 30]);
  expect(longer.runs.slice(10).every((run, at) => run === shown.runs[at])).toBe(true);
  expect(keepUnchanged(shown, latest())).toBe(shown);
  expect(keepUnchanged(null, true)).toBe(true);
});
