import type { CallRecord, Run } from "../api/types";
import { RESULT_NAMES } from "../runs/progress";

export interface NamedCall {
  /** Its place in the run, by which the server finds it. */
  index: number;
  name: string;
}

/** The checker's two calls, by their `task`. An older run has one, with no task. */
const CHECKS: Record<string, { name: string; subject: string }> = {
  support: { name: "Support", subject: "The checker, on whether the claims are supported" },
  standing: { name: "Standing", subject: "The checker, on who stands where" },
};

/** Who made a call that was no seat's, and to what end. */
export function subjectOf({ purpose, task }: CallRecord): string {
  return purpose === "check" ? (CHECKS[task]?.subject ?? "The checker") : "The organizer";
}

/** The calls that went into the same turn as this one, or into the result and its check. */
export function callsBeside(run: Run, index: number): NamedCall[] {
  const names: Record<CallRecord["purpose"], string> = {
    turn: "Turn",
    result: RESULT_NAMES[run.mode],
    repair: "Repair",
    check: "Check",
  };
  const beside = run.calls
    .map((call, at) => ({ ...call, index: at }))
    .filter(({ turn_id }) => turn_id === run.calls[index]?.turn_id);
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
