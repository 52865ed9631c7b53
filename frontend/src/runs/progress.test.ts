import { expect, test } from "vitest";
import type { Run } from "../api/types";
import { aRun, aTurn } from "../testing/builders";
import { stagesOf } from "./progress";

const answer = aTurn({ status: "completed" });
const critique = aTurn({ id: "T2", round: 1, status: "refrained" });

test.each<[string, Partial<Run>, string]>([
  ["queued", { status: "queued" }, "pending pending pending pending"],
  ["in a critique round", { turns: [answer, critique] }, "done active pending pending"],
  ["ended early", { turns: [answer, critique], organizer: "o" }, "done done skipped active"],
  ["without a quorum", { turns: [answer], status: "failed" }, "failed skipped skipped skipped"],
  ["stopped", { turns: [answer, critique], status: "stopped" }, "done stopped skipped skipped"],
  [
    "retried after a stop",
    {
      turns: [answer, { ...critique, status: "stopped" }],
      organizer: "o",
      conclusion: "So.",
      status: "completed",
    },
    "done stopped skipped done",
  ],
])("the stages of a run that is %s", (_, fields, expected) => {
  const stages = stagesOf(aRun({ rounds: 2, ...fields }));
  expect(stages.map(({ state }) => state).join(" ")).toBe(expected);
});
