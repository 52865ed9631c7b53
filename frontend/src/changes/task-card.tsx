import { LockKeyhole } from "lucide-react";
import type { Revision, Task, TaskProgress } from "../api/types";
import { formatList } from "../lib/format";
import { Disclosure } from "../ui/disclosure";
import { Holders } from "./locks";
import { ALL, type ChangeRun, openWork, progressOf, turnsOn } from "./record";
import { RevisionState, RevisionView } from "./revision-view";
import { type Look, Status } from "./status";
import { Fold, Seat, Turns } from "./turns";
import { Paths, Visible } from "./visible";

const STATES: Record<TaskProgress["state"], [Look, string]> = {
  pending: ["pending", "Pending"],
  waiting: ["waiting", "Waiting"],
  writing: ["busy", "Writing"],
  checking: ["busy", "Checking"],
  reviewing: ["busy", "In review"],
  done: ["good", "Done"],
  stopped: ["stopped", "Stopped"],
};

/** A task as the plan has it, and how far it has come. */
export function TaskCard({ run, task }: { run: ChangeRun; task: Task }) {
  const { change } = run;
  const progress = change.progress.tasks.find(({ task_id }) => task_id === task.id);
  const locks = change.locks.find(({ task_id }) => task_id === task.id);
  const revisions = change.revisions.filter(({ task_id }) => task_id === task.id);
  return (
    <li className="task">
      <div className="task-heading">
        <TaskTitle task={task} />
        {progress && (
          <p className="change-line">
            <Status look={STATES[progress.state][0]}>{STATES[progress.state][1]}</Status>{" "}
            <span className="change-caption">{progress.caption}</span>
          </p>
        )}
      </div>
      <TaskFacts task={task} held={locks?.state === "held"} />
      {locks?.state === "waiting" && locks.blocked_by.length > 0 && (
        <div className="task-blocked">
          <Holders locks={locks.blocked_by} />
        </div>
      )}
      <div className="change-folds">
        {task.instructions && (
          <Disclosure summary="Instructions">
            <Words text={task.instructions} />
          </Disclosure>
        )}
        {revisions.map((revision) => (
          <RevisionRow
            key={revision.id}
            run={run}
            revision={revision}
            last={revision === revisions.at(-1)}
          />
        ))}
        <Turns noun="Work" turns={openWork(run, task)} />
      </div>
    </li>
  );
}

/** A task of a plan that is up for approval, or was sent back. Nothing of it is folded away. */
export function PlannedTask({ task }: { task: Task }) {
  return (
    <li className="task">
      <TaskTitle task={task} />
      {task.instructions && <Words text={task.instructions} />}
      <TaskFacts task={task} held={false} />
    </li>
  );
}

export function Words({ text }: { text: string }) {
  return (
    <p className="change-words verbatim" dir="auto">
      <Visible text={text} />
    </p>
  );
}

function TaskTitle({ task: { id, title } }: { task: Task }) {
  return (
    <h4>
      {id !== ALL && <span className="task-id">{id}</span>}{" "}
      <bdi>
        <Visible text={title} />
      </bdi>
    </h4>
  );
}

function TaskFacts({ task, held }: { task: Task; held: boolean }) {
  const { implementer, paths, waits_for, done_when } = task;
  return (
    <dl className="change-facts">
      {implementer && (
        <div>
          <dt>Implementer</dt>
          <dd>
            <Seat label={implementer} />
          </dd>
        </div>
      )}
      <div>
        <dt className={held ? "task-holds" : undefined}>
          {held && <LockKeyhole />} {held ? "Holds" : "Paths"}
        </dt>
        <dd>
          <Paths paths={paths} /> {paths.includes(".") && "(the whole project)"}
        </dd>
      </div>
      {waits_for.length > 0 && (
        <div>
          <dt>Waits for</dt>
          <dd>{formatList(waits_for)}</dd>
        </div>
      )}
      {done_when && (
        <div>
          <dt>Done when</dt>
          <dd className="verbatim" dir="auto">
            <Visible text={done_when} />
          </dd>
        </div>
      )}
    </dl>
  );
}

function RevisionRow({
  run,
  revision,
  last,
}: {
  run: ChangeRun;
  revision: Revision;
  last: boolean;
}) {
  if (revision.id === run.change.progress.final_revision_id) {
    return <p className="hint task-final">Revision {revision.id} is the patch of this change.</p>;
  }
  const state = progressOf(run.change, revision)?.state;
  // The revision on which the change failed holds the reason, so it opens by itself.
  const fatal = last && run.status === "failed" && state !== "passed" && state !== "open";
  const summary = (
    <span className="change-line">
      Revision {revision.id} <RevisionState run={run} revision={revision} />
    </span>
  );
  return (
    <Fold key={`${fatal}`} summary={summary} turns={turnsOn(run, revision)} startsOpen={fatal}>
      <RevisionView run={run} revision={revision} />
    </Fold>
  );
}
