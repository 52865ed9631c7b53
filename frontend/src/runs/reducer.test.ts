import { expect, test } from "vitest";
import type { RunEvent, Search } from "../api/types";
import { aRun, aSteering, aTurn } from "../testing/builders";
import { waitOf } from "./progress";
import { applyEvent } from "./reducer";

const started = (id: string): RunEvent => ({
  type: "turn.started",
  turn_id: id,
  turn: aTurn({ id }),
});
const delta = (turn_id: string, text: string): RunEvent => ({ type: "turn.delta", turn_id, text });
const fold = (...events: RunEvent[]) => events.reduce(applyEvent, aRun());

test("text and reasoning go to their own turn", () => {
  const run = fold(started("T1"), started("T2"), delta("T2", "a"), delta("T2", "b"), {
    type: "turn.reasoning",
    turn_id: "T1",
    text: "hm",
  });
  expect(run.turns).toMatchObject([
    { text: "", reasoning: "hm" },
    { text: "ab", reasoning: "" },
  ]);
});

test("a search is replaced in its place when it ends", () => {
  const search = (index: number, query: string, status: Search["status"]): RunEvent => ({
    type: "turn.search",
    turn_id: "T1",
    index,
    search: { query, status, sources: [], error: null },
  });
  const run = fold(
    started("T1"),
    search(0, "a", "searching"),
    search(1, "b", "searching"),
    search(0, "a", "completed"),
  );
  expect(run.turns[0]?.searches).toMatchObject([
    { query: "a", status: "completed" },
    { query: "b", status: "searching" },
  ]);
});

test("a run has a place in the queue until it starts or ends", () => {
  const queued = fold({ type: "run.queued", position: 3 });
  expect(queued).toMatchObject({ status: "queued", queue_position: 3 });
  expect(waitOf(queued, false)).toBe("Waiting for a free place: number 3 in the queue");
  const ending = {
    status: "stopped",
    finished_at: "",
    error: null,
    retryable: false,
    conclusion_draft: "",
  } as const;
  expect(applyEvent(queued, { type: "run.started" })).toEqual(aRun());
  expect(applyEvent(queued, { type: "run.resumed" })).toEqual(aRun());
  expect(applyEvent(queued, { type: "run.finished", ...ending })).toEqual(aRun(ending));
});

test("turns stay in numeric order", () => {
  expect(fold(started("T10"), started("T9")).turns.map(({ id }) => id)).toEqual(["T9", "T10"]);
});

test("a restart takes streamed text back, and a finish replaces it", () => {
  const run = fold(started("T1"), delta("T1", "draft"));
  const turn = aTurn({ status: "completed", text: "final" });
  expect(applyEvent(run, started("T1")).turns).toEqual([aTurn()]);
  expect(applyEvent(run, { type: "turn.finished", turn_id: "T1", turn }).turns).toEqual([turn]);
});

test("a delta leaves the other turns identical, so that they do not render again", () => {
  const before = fold(started("T1"), started("T2"));
  const after = applyEvent(before, delta("T2", "a"));
  expect(after.turns[0]).toBe(before.turns[0]);
  expect(before.turns[1]?.text).toBe("");
});

test("a fallback organizer starts from an empty draft", () => {
  const run = fold(
    { type: "result.started", organizer: "first" },
    { type: "result.delta", text: "lost" },
    { type: "result.started", organizer: "second" },
    { type: "result.delta", text: "kept" },
  );
  expect(run).toMatchObject({ organizer: "second", conclusion_draft: "kept" });
  const result = { conclusion: "All.", brief: null, result_sha256: "f00d" };
  expect(applyEvent(run, { type: "result.finished", ...result })).toMatchObject({
    ...result,
    conclusion_draft: "",
  });
});

test("resuming clears the ending of a failed run", () => {
  const ending = {
    status: "failed",
    finished_at: "2026-01-01T00:01:00Z",
    retryable: true,
    conclusion_draft: "",
    error: { code: "DOWN", message: "Down.", remedy: "Retry." },
  } as const;
  const failed = fold({ type: "run.finished", ...ending });
  expect(failed).toEqual(aRun(ending));
  expect(applyEvent(failed, { type: "run.resumed" })).toEqual(aRun());
});

test("the checker is named while it works, and forgotten when the result starts again", () => {
  const checking = fold({ type: "check.started", checker: "judge" });
  expect(checking.checker).toBe("judge");
  expect(applyEvent(checking, { type: "result.started", organizer: "o" }).checker).toBeNull();
});

test("a run waits, and keeps how it was continued", () => {
  const waiting = fold({ type: "run.waiting", after_round: 0 });
  const steering = aSteering({ note: "Cost?" });
  expect(waiting.status).toBe("waiting");
  expect(applyEvent(waiting, { type: "run.continued", steering })).toEqual(
    aRun({ steering: [steering] }),
  );
});
