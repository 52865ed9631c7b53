import type { CallRecord, Run } from "../api/types";
import { callerOf } from "../runs/callers";
import { RESULT_NAMES } from "../runs/progress";

export interface NamedCall {
  /** Its place in the run, by which the server finds it. */
  index: number;
  name: string;
}

/** The calls with the purpose `check`, by their `task`. An older run has one, with no task. */
const CHECKS: Record<string, { name: string; subject: string }> = {
  support: { name: "Support", subject: "The checker, on whether the claims are supported" },
  standing: { name: "Standing", subject: "The checker, on who stands where" },
  judge: { name: "Judgement", subject: "The judge, on whether the positions still differ" },
  questions: { name: "Questions", subject: "A seat, on what it needs to know of you" },
  selection: { name: "Selection", subject: "The choice among the seats' questions" },
};

/** Who made a call that was no turn, and to what end. */
export function subjectOf({ purpose, task }: CallRecord): string {
  return purpose === "check" ? (CHECKS[task]?.subject ?? "The checker") : "The organizer";
}

/** What a call went into: a turn, the questions, one judgement, or the result and its check. */
function workOf(call: CallRecord): string {
  const caller = callerOf(call);
  if (caller === "Judge") return call.step;
  return call.turn_id ?? (caller === "Questions" ? "questions" : "result");
}

/** The calls that went into the same work as this one. */
export function callsBeside(run: Run, index: number): NamedCall[] {
  const work = run.calls.map(workOf);
  const names: Record<CallRecord["purpose"], string> = {
    turn: "Turn",
    result: RESULT_NAMES[run.mode],
    repair: "Repair",
    check: "Check",
  };
  const beside = run.calls
    .map((call, at) => ({ ...call, index: at }))
    .filter((call) => work[call.index] === work[index]);
  return beside.map((call) => {
    const alike = beside.filter(
      ({ purpose, task }) => purpose === call.purpose && task === call.task,
    );
    const number = alike.length > 1 ? ` ${alike.indexOf(call) + 1}` : "";
    // A turn that searches takes several calls, and "Turn 2" would read as another turn.
    const name = number && call.purpose === "turn" ? "Call" : names[call.purpose];
    return { index: call.index, name: (CHECKS[call.task]?.name ?? name) + number };
  });
}
