import type { Page } from "@playwright/test";
import type { Run, SharedChat, Turn } from "../../src/api/types";
import { aRun, aStage, aTurn } from "../../src/testing/builders";

/** Opens a share page whose one run has this answer, for texts that the scripted council lacks. */
export async function openSharedAnswer(page: Page, turn: Partial<Turn>, run: Partial<Run> = {}) {
  const turns = [aTurn({ status: "completed", ...turn })];
  const stages = [aStage(0, { title: "Independent answers" })];
  const json: SharedChat = {
    title: "A shared chat",
    mode: "regular",
    shared_at: "2026-01-01T00:00:00Z",
    includes_files: false,
    runs: [aRun({ status: "completed", rounds: 0, conclusion: "So.", turns, stages, ...run })],
  };
  await page.unrouteAll();
  await page.route("**/api/v1/shares/*", (route) => route.fulfill({ json }));
  await page.goto("/share/scripted");
}
