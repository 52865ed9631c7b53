import type { Mode, Run, Turn } from "../api/types";

export type StageState =
  "done" | "active" | "waiting" | "pending" | "skipped" | "stopped" | "incomplete" | "failed";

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

/** Whether a turn's text ends before its writer meant it to. */
export function brokeOff({ status, cut_off }: Turn): boolean {
  return cut_off || status === "stopped" || status === "failed";
}

/** The same for the conclusion on show, which is a draft until the run has one. */
export function conclusionBrokeOff(run: Run): boolean {
  return run.conclusion === null || hasNotice(run, "RESULT_CUT_OFF");
}

/** Why nothing is happening in an active run, if that is so. */
export function waitOf(run: Run, compacting: boolean): string | undefined {
  if (!isActive(run)) return undefined;
  if (run.status === "waiting") return `${pauseName(run)}. The council is waiting for you.`;
  if (run.queue_position !== null) {
    return `Waiting for a free place: number ${run.queue_position} in the queue`;
  }
  if (run.turns.length > 0) return undefined;
  return compacting ? "Waiting for compaction…" : "Seating the council…";
}

export function roundName(round: number): string {
  return round === 0 ? "Independent answers" : `Critique round ${round}`;
}

export function pauseName({ steering: { length: round } }: Run): string {
  return `Paused after ${round === 0 ? "the independent answers" : `critique round ${round}`}`;
}

export function stagesOf(run: Run): Stage[] {
  const reached = stageReached(run);
  const present = presentState(run);
  const ahead = isActive(run) ? "pending" : "skipped";

  const roundState = (round: number): StageState => {
    const turns = run.turns.filter((turn) => turn.round === round);
    if (round === reached && present !== "done") return present;
    if (turns.length === 0) return round > reached ? ahead : "skipped";
    if (turns.some((turn) => turn.status === "stopped")) return "stopped";
    if (!turns.some(tookPart)) return "failed";
    return turns.every((turn) => tookPart(turn) && !turn.cut_off) ? "done" : "incomplete";
  };
  const rounds = Array.from({ length: run.rounds + 1 }, (_, round) => ({
    name: round === 0 ? "Answers" : `Critique ${round}`,
    state: roundState(round),
  }));
  const written = hasResult(run) || isChecking(run);
  const result = written ? resultState(run) : reached > run.rounds ? present : ahead;
  const stages: Stage[] = [...rounds, { name: RESULT_NAMES[run.mode], state: result }];
  // A check can fail before it starts, when its model is not on offer.
  if (hasNotice(run, "CHECK_FAILED")) return [...stages, { name: "Check", state: "failed" }];
  if (run.checker === null) return stages;
  return [...stages, { name: "Check", state: present === "done" ? checkState(run) : present }];
}

/** A seat may have nothing to add to a debate, but it owes an answer of its own. */
function tookPart({ status, round }: Turn): boolean {
  return status === "completed" || (status === "refrained" && round > 0);
}

function resultState(run: Run): StageState {
  if (hasNotice(run, "NO_CLAIM_ACCEPTED")) return "failed";
  return hasNotice(run, "RESULT_CUT_OFF") ? "incomplete" : "done";
}

function checkState(run: Run): StageState {
  if (!hasNotice(run, "CHECK_INCOMPLETE")) return "done";
  return run.brief?.items.every(({ support }) => support === "unchecked") ? "failed" : "incomplete";
}

function hasNotice(run: Run, code: string): boolean {
  return run.notices.some((notice) => notice.code === code);
}

/** A round's number, or one more than the last for the result. A pause belongs to what follows. */
function stageReached(run: Run): number {
  const last = Math.max(0, ...run.turns.map((turn) => turn.round));
  if (run.organizer !== null || run.steering[last]?.to_result) return run.rounds + 1;
  const whole = run.turns.length > 0 && run.turns.every((turn) => turn.status !== "stopped");
  const stoppedInPause = run.status === "stopped" && run.pause && whole;
  const paused = run.status === "waiting" || last < run.steering.length || stoppedInPause;
  return paused ? last + 1 : last;
}

function presentState({ status }: Run): StageState {
  if (status === "completed") return "done";
  if (status === "running") return "active";
  return status === "queued" ? "pending" : status;
}
