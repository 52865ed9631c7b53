import type { CallRecord } from "../api/types";

export const CALLERS = ["Questions", "Judge", "Organizer", "Checker"] as const;

type Caller = (typeof CALLERS)[number];

const BY_TASK: Record<string, Caller> = {
  questions: "Questions",
  selection: "Questions",
  judge: "Judge",
};

/** On whose behalf a call was made. Undefined for one that is part of a turn. */
export function callerOf({ turn_id, purpose, task }: CallRecord): Caller | undefined {
  if (turn_id !== null) return undefined;
  return BY_TASK[task] ?? (purpose === "check" ? "Checker" : "Organizer");
}
