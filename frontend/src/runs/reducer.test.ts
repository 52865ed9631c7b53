// tests/protocols/test_reducer.py folds the same file, and explains its format.
import { expect, test } from "vitest";
import cases from "../../../tests/fixtures/reducer-cases.json";
import type { Run, RunEvent } from "../api/types";
import { aRun, aTurn } from "../testing/builders";
import { applyEvent } from "./reducer";

interface Case {
  name: string;
  opening: Run;
  checkpoints: { when: string; events: RunEvent[]; changed: Partial<Run> }[];
}

test.each(cases as unknown as Case[])("$name", ({ opening, checkpoints }) => {
  let run = opening;
  let expected = structuredClone(opening);
  for (const { when, events, changed } of checkpoints) {
    run = events.reduce(applyEvent, run);
    expected = { ...expected, ...changed };
    expect(run, when).toStrictEqual(expected);
  }
});

test("a delta leaves the other turns identical, so that they do not render again", () => {
  const before = aRun({ turns: [aTurn(), aTurn({ id: "T2" })] });
  const after = applyEvent(before, { type: "turn.delta", turn_id: "T2", text: "a" });
  expect(after.turns[0]).toBe(before.turns[0]);
  expect(before.turns[1]?.text).toBe("");
});
