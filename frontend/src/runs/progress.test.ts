import { expect, test } from "vitest";
import type { Run } from "../api/types";
import { aClaim, aRun, aSteering, aTurn } from "../testing/builders";
import { stagesOf } from "./progress";

const answer = aTurn({ status: "completed" });
const critique = aTurn({ id: "T2", round: 1, status: "refrained" });
const checked = { turns: [answer, critique], organizer: "o", checker: "c" };
const paused = { turns: [answer], pause: true };
const brief = { items: [], rejected: [], omitted: [], rules: 1 };
const failed = aTurn({ id: "T3", round: 1, status: "failed" });
const ended = { organizer: "o", conclusion: "So.", status: "completed" } as const;
const noticed = (code: string, items = [aClaim([], { support: "supported" }), aClaim([])]) => ({
  ...checked,
  status: "completed" as const,
  brief: { ...brief, items },
  notices: [{ code, message: "" }],
});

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
  ["waiting", { ...paused, status: "waiting" }, "done waiting pending pending"],
  [
    "waiting after its last round",
    { ...paused, rounds: 1, turns: [answer, critique], status: "waiting" },
    "done done waiting",
  ],
  ["just continued", { ...paused, steering: [aSteering()] }, "done active pending pending"],
  [
    "sent to its result",
    { ...paused, steering: [aSteering({ to_result: true })] },
    "done skipped skipped active",
  ],
  ["stopped in a pause", { ...paused, status: "stopped" }, "done stopped skipped skipped"],
  [
    "stopped before a pause",
    { ...paused, turns: [aTurn({ status: "stopped" })], status: "stopped" },
    "stopped skipped skipped skipped",
  ],
  ["being checked", checked, "done done skipped done active"],
  ["checked", { ...checked, brief, status: "completed" }, "done done skipped done done"],
  [
    "stopped in the check",
    { ...checked, brief, status: "stopped" },
    "done done skipped done stopped",
  ],
  [
    "left unchecked by a failure",
    { ...checked, brief, status: "completed", notices: [{ code: "CHECK_FAILED", message: "" }] },
    "done done skipped done failed",
  ],
  ["without any critique", { ...ended, turns: [answer, failed] }, "done failed skipped done"],
  [
    "short of a critique",
    { ...ended, turns: [answer, critique, failed] },
    "done incomplete skipped done",
  ],
  [
    "short of an answer",
    { turns: [answer, aTurn({ status: "refrained" }), critique] },
    "incomplete active pending pending",
  ],
  [
    "left with half an answer",
    { ...ended, turns: [{ ...answer, cut_off: true }] },
    "incomplete skipped skipped done",
  ],
  ["left with half a result", noticed("RESULT_CUT_OFF"), "done done skipped incomplete done"],
  [
    "left with no claim",
    { ...noticed("NO_CLAIM_ACCEPTED", []), checker: null },
    "done done skipped failed",
  ],
  ["checked in part", noticed("CHECK_INCOMPLETE"), "done done skipped done incomplete"],
  ["given no verdict", noticed("CHECK_INCOMPLETE", [aClaim([])]), "done done skipped done failed"],
  [
    "without its checker",
    { ...noticed("CHECK_FAILED"), checker: null },
    "done done skipped done failed",
  ],
])("the stages of a run that is %s", (_, fields, expected) => {
  const stages = stagesOf(aRun({ rounds: 2, ...fields }));
  expect(stages.map(({ state }) => state).join(" ")).toBe(expected);
});
