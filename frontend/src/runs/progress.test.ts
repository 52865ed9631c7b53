import { expect, test } from "vitest";
import type { Stage } from "../api/types";
import { aRun, aStage } from "../testing/builders";
import { asStopped, waitOf } from "./progress";

test("a queued run gives its place", () => {
  const queued = aRun({ status: "queued", queue_position: 3 });
  expect(waitOf(queued, false)).toBe("Waiting for a free place: number 3 in the queue");
});

test.each<[Stage["state"][], string]>([
  [["pending", "pending"], "stopped skipped"],
  [["incomplete", "active", "pending"], "incomplete stopped skipped"],
  [["done", "skipped", "waiting"], "done skipped stopped"],
])("a run that the server lost at the stages %j shows as %s", (states, expected) => {
  const { stages } = asStopped(aRun({ stages: states.map((state, at) => aStage(at, { state })) }));
  expect(stages.map(({ state }) => state).join(" ")).toBe(expected);
});
