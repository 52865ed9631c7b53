// Finds what belongs together in a change's record. How far it has come is for the server to say.
import type { Change, Plan, Revision, Run, Steering, Task, Turn } from "../api/types";

export type ChangeRun = Run & { change: Change };

/** The ID of the task that stands for a plan's several tasks together. */
export const ALL = "all";

export function hasChange(run: Run): run is ChangeRun {
  return Boolean(run.change);
}

/** Those of the latest plan, and `all` where the server lists it. */
export function tasksOf({ plans, progress }: Change): Task[] {
  const tasks = plans.at(-1)?.tasks ?? [];
  if (!progress.tasks.some(({ task_id }) => task_id === ALL)) return tasks;
  const all = {
    id: ALL,
    title: "All tasks together",
    instructions: "",
    paths: [...new Set(tasks.flatMap(({ paths }) => paths))].sort(),
    waits_for: tasks.map(({ id }) => id),
    done_when: "",
    implementer: null,
  };
  return [...tasks, all];
}

export function finalRevision({ revisions, progress }: Change): Revision | undefined {
  return revisions.find(({ id }) => id === progress.final_revision_id);
}

export function progressOf({ progress }: Change, { id }: Revision) {
  return progress.revisions.find(({ revision_id }) => revision_id === id);
}

/** Checks and reviews count only for the very revision that they name, by both ID and hash. */
export function about<T extends { revision_id: string; sha256: string }>(
  { id, sha256 }: Revision,
  records: T[],
): T[] {
  return records.filter((each) => each.revision_id === id && each.sha256 === sha256);
}

/** By the gate's key, since two revisions or plans can have the same hash. */
export function answerOn(run: ChangeRun, subject: Plan | Revision): Steering | undefined {
  const key =
    "id" in subject ? `patch-${subject.id}` : `plan-${run.change.plans.indexOf(subject) + 1}`;
  return run.steering.find(({ gate }) => gate === key);
}

/** The ID of the task that an implementer's turn is on, or of the revision that a review is of. */
function subjectOf({ step }: Turn): string | undefined {
  return step.split("-")[1];
}

/** The implementer's turns on a task that have made no revision: they are under way, or failed. */
export function openWork({ turns, change }: ChangeRun, task: Task): Turn[] {
  return turns.filter(
    (turn) =>
      turn.step.startsWith("work-") &&
      subjectOf(turn) === task.id &&
      !change.revisions.some(({ turn_id }) => turn_id === turn.id),
  );
}

/** The turn that wrote a revision, and those that review it. */
export function turnsOn({ turns, change }: ChangeRun, revision: Revision): Turn[] {
  const named = [revision, ...about(revision, change.reviews)].map(({ turn_id }) => turn_id);
  return turns.filter(
    (turn) =>
      named.includes(turn.id) ||
      (turn.step.startsWith("review-") && subjectOf(turn) === revision.id),
  );
}
