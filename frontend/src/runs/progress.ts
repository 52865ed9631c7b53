import type { Gate, Mode, Run, Stage, Turn } from "../api/types";
import { isDirect } from "./leading";

export const MODE_NAMES: Record<Mode, string> = { regular: "Regular", auditable: "Auditable" };
export const RESULT_NAMES: Record<Mode, string> = { regular: "Conclusion", auditable: "Brief" };

const UNFINISHED: Stage["state"][] = ["active", "waiting", "pending"];

export function isActive(run: Run): boolean {
  return run.status === "queued" || run.status === "running" || run.status === "waiting";
}

export function hasResult(run: Run): boolean {
  return run.conclusion !== null || run.brief !== null;
}

/** Whether an organizer writes the result. Otherwise it is a seat's own turn. */
export function hasOrganizer({ stages }: Run): boolean {
  return stages.some(({ key }) => key === "result");
}

/** What the result is called inside a sentence. */
export function resultNoun(run: Run): string {
  return isDirect(run) ? "answer" : RESULT_NAMES[run.mode].toLowerCase();
}

export function isChecking(run: Run): boolean {
  return isActive(run) && run.checker !== null && !hasResult(run);
}

/** Whether a turn's text ends before its writer meant it to. */
export function brokeOff({ status, cut_off }: Turn): boolean {
  return cut_off || status === "stopped" || status === "failed";
}

/** Whether the conclusion that is shown is incomplete: still a draft, or cut off. */
export function conclusionBrokeOff(run: Run): boolean {
  return run.conclusion === null || hasNotice(run, "RESULT_CUT_OFF");
}

/** The gate at which the run waits to be steered. The seats' questions have a form of their own. */
export function pauseOf({ gate }: Run): Gate | null {
  return gate?.kind === "question" ? null : gate;
}

/** Why nothing is happening in an active run, if that is so. */
export function waitOf(run: Run, compacting: boolean): string | undefined {
  if (!isActive(run)) return undefined;
  if (run.gate) return `${run.gate.title}. The council is waiting for you.`;
  if (run.queue_position !== null) {
    return `Waiting for a free place: number ${run.queue_position} in the queue`;
  }
  // A patch that was brought in is checked before any seat speaks.
  if (run.turns.length > 0 || run.change?.revisions.length) return undefined;
  if (compacting) return "Waiting for compaction…";
  const asking = run.stages.some(({ key, state }) => key === "questions" && state === "active");
  return asking ? "Finding out what to ask you first…" : "Seating the council…";
}

/** The stage that a turn belongs to. */
export function stageOf(stages: Stage[], turn: Turn): Stage | undefined {
  return stages.find(({ round }) => round === turn.round);
}

/** A copy of the run as if it had been stopped, for when the server has lost it and cannot say. */
export function asStopped(run: Run): Run {
  if (!isActive(run)) return { ...run, retryable: false };
  const [present, ...later] = run.stages.filter(({ state }) => UNFINISHED.includes(state));
  const stages = run.stages.map((stage): Stage => {
    if (stage === present) return { ...stage, state: "stopped" };
    return later.includes(stage) ? { ...stage, state: "skipped" } : stage;
  });
  const turns = run.turns.map(
    (turn): Turn => (turn.status === "streaming" ? { ...turn, status: "stopped" } : turn),
  );
  return { ...run, status: "stopped", retryable: false, gate: null, stages, turns };
}

function hasNotice(run: Run, code: string): boolean {
  return run.notices.some((notice) => notice.code === code);
}
