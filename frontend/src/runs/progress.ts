import type { Mode, Run } from "../api/types";

export type StageState = "done" | "active" | "pending" | "skipped" | "stopped" | "failed";

export interface Stage {
  name: string;
  state: StageState;
}

export const MODE_NAMES: Record<Mode, string> = { regular: "Regular", auditable: "Auditable" };
export const RESULT_NAMES: Record<Mode, string> = { regular: "Conclusion", auditable: "Brief" };

export function isActive(run: Run): boolean {
  return run.status === "queued" || run.status === "running" || run.status === "waiting";
}

export function hasResult(run: Run): boolean {
  return run.conclusion !== null || run.brief !== null;
}

export function isChecking(run: Run): boolean {
  return isActive(run) && run.checker !== null && !hasResult(run);
}

/** Why an active run has nothing to show, if that is so. */
export function waitOf(run: Run, compacting: boolean): string | undefined {
  if (!isActive(run)) return undefined;
  if (run.queue_position !== null) {
    return `Waiting for a free place: number ${run.queue_position} in the queue`;
  }
  if (run.turns.length > 0) return undefined;
  return compacting ? "Waiting for compaction…" : "Seating the council…";
}

export function roundName(round: number): string {
  return round === 0 ? "Independent answers" : `Critique round ${round}`;
}

export function stagesOf(run: Run): Stage[] {
  const lastRound = Math.max(0, ...run.turns.map((turn) => turn.round));
  const present = presentState(run);
  const ahead = isActive(run) ? "pending" : "skipped";

  const roundState = (round: number): StageState => {
    const turns = run.turns.filter((turn) => turn.round === round);
    if (run.organizer === null && round === lastRound) return present;
    if (turns.length === 0) return run.organizer === null ? ahead : "skipped";
    return turns.some((turn) => turn.status === "stopped") ? "stopped" : "done";
  };
  const rounds = Array.from({ length: run.rounds + 1 }, (_, round) => ({
    name: round === 0 ? "Answers" : `Critique ${round}`,
    state: roundState(round),
  }));
  const written = hasResult(run) || isChecking(run);
  const result = written ? "done" : run.organizer === null ? ahead : present;
  const stages: Stage[] = [...rounds, { name: RESULT_NAMES[run.mode], state: result }];
  if (run.checker === null) return stages;
  const checkFailed = run.notices.some(({ code }) => code === "CHECK_FAILED");
  return [...stages, { name: "Check", state: checkFailed ? "failed" : present }];
}

function presentState(run: Run): StageState {
  if (run.status === "stopped" || run.status === "failed") return run.status;
  if (run.status === "completed") return "done";
  return run.status === "queued" ? "pending" : "active";
}
