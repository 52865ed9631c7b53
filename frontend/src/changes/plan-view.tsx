import type { Plan } from "../api/types";
import { AnswerNote } from "./answer-note";
import { BaseFact } from "./base";
import { NoChecks, Wrapper } from "./checks";
import { answerOn, type ChangeRun, tasksOf } from "./record";
import { PlannedTask, TaskCard, Words } from "./task-card";
import { Fold, Seat, Turns } from "./turns";
import { Hash, Paths } from "./visible";

const PLANNING_ROUND = 1;

/** All that the person accepts with a plan. */
export function ProposedPlan({ run, plan }: { run: ChangeRun; plan: Plan }) {
  const { change } = run;
  const { checks } = change.policy;
  return (
    <>
      <PlanText plan={plan} />
      <dl className="change-facts">
        <div>
          <dt>Plan {change.plans.length}</dt>
          <dd>
            <Hash of={plan.sha256} />
          </dd>
        </div>
        <BaseFact change={change} />
        {checks.length > 0 && (
          <div>
            <dt>Checks</dt>
            <dd>
              <Paths paths={[...new Set(checks)]} />
            </dd>
          </div>
        )}
        <div>
          <dt>Reviewers</dt>
          <dd className="change-line">
            {change.reviewers.map((label) => (
              <Seat key={label} label={label} />
            ))}
          </dd>
        </div>
      </dl>
      {checks.length > 0 ? (
        <Wrapper change={change} />
      ) : (
        <NoChecks title="Nothing will be tested." />
      )}
    </>
  );
}

/** The tasks of the latest plan, as they stand. */
export function Tasks({ run, plan }: { run: ChangeRun; plan: Plan }) {
  return (
    <section className="change-section" aria-label="Tasks">
      <h3>Tasks</h3>
      {plan.summary && <Words text={plan.summary} />}
      {plan.tasks.length > 0 && (
        <ol className="tasks">
          {tasksOf(run.change).map((task) => (
            <TaskCard key={task.id} run={run} task={task} />
          ))}
        </ol>
      )}
      <AnswerNote subject="This plan" answer={answerOn(run, plan)} />
    </section>
  );
}

/** The plans that were sent back, and the lead's turns. */
export function Planning({ run }: { run: ChangeRun }) {
  const turns = run.turns.filter(({ round }) => round === PLANNING_ROUND);
  const earlier = run.change.plans.slice(0, -1);
  if (turns.length === 0) return null;
  return (
    <section className="change-section" aria-label="Planning">
      <h3>Planning</h3>
      <div className="change-folds">
        {earlier.map((plan, index) => (
          <Fold key={plan.turn_id} summary={`Plan ${index + 1}, which was sent back`} turns={[]}>
            <PlanText plan={plan} />
            <AnswerNote subject="This plan" answer={answerOn(run, plan)} />
          </Fold>
        ))}
        <Turns noun="Plan" turns={turns} />
      </div>
    </section>
  );
}

function PlanText({ plan }: { plan: Plan }) {
  return (
    <>
      <Words text={plan.summary} />
      <ol className="tasks">
        {plan.tasks.map((task) => (
          <PlannedTask key={task.id} task={task} />
        ))}
      </ol>
    </>
  );
}
