import { ArrowDown, Hand } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import type { Gate } from "../api/types";
import { bringIntoView } from "../citations/spotlight";
import { Unsent } from "../steering/unsent";
import { useUnsentNote } from "../steering/unsent-note";
import { Callout } from "../ui/callout";
import { AnswerNote } from "./answer-note";
import { type Answering, isStale, useAnswering } from "./answering";
import { NOTHING_TESTED, NoChecks } from "./checks";
import { GateForm } from "./gate-form";
import { ProposedPlan } from "./plan-view";
import { type ChangeRun, finalRevision } from "./record";
import { RevisionView } from "./revision-view";
import "./approval.css";

const HINTS = {
  plan: "Accepting starts the work, away from your working tree. Nothing lands until you accept the patch too.",
  patch:
    "Accepting commits exactly this revision to a new branch. Asking for changes gives a new revision, which is checked and reviewed again.",
  brought:
    "Accepting commits exactly this revision to a new branch. Asking for changes ends this change with your note, since no seat wrote the patch.",
};

interface Props {
  run: ChangeRun;
  /** What the reader should know first. At a gate, it stands inside the card. */
  warnings: ReactNode;
}

/** What waits for the person, or else what became of their last answer. */
export function Approval({ run, warnings }: Props) {
  const answering = useAnswering(run);
  const [note, setNote] = useUnsentNote(run);
  const start = useRef<HTMLDivElement>(null);
  const stale = isStale(answering.error);
  const answered = answering.isSuccess || stale;
  const { gate } = run;

  // The card goes with the button that had the focus, and what follows it begins up here.
  useEffect(() => {
    if (!answered) return;
    start.current?.focus({ preventScroll: true });
    start.current?.closest(".run")?.scrollIntoView();
  }, [answered]);

  return (
    <>
      <div ref={start} className="change-stack change-start" tabIndex={-1}>
        {stale && (
          <Callout
            tone="danger"
            role="alert"
            title="Your answer was not taken, because this has changed since it was shown to you."
          >
            It was answered or stopped elsewhere. The page now shows how it stands.
          </Callout>
        )}
        {!gate && !answering.isPending && (
          <Unsent
            title="The change went on without your note."
            copyLabel="Copy the note"
            text={note}
            onDiscard={() => setNote("")}
          />
        )}
      </div>
      {gate ? (
        <Waiting key={gate.key} run={run} gate={gate} warnings={warnings} answering={answering} />
      ) : (
        warnings
      )}
    </>
  );
}

function Waiting({ run, gate, warnings, answering }: Props & { gate: Gate; answering: Answering }) {
  const heading = useId();
  const form = useRef<HTMLFieldSetElement>(null);
  const { change } = run;
  const plan = gate.kind === "plan" ? change.plans.at(-1) : undefined;
  const revision = gate.kind === "patch" ? finalRevision(change) : undefined;
  const sha256 = (plan ?? revision)?.sha256;
  const untested = change.policy.checks.length === 0;
  const before = run.steering.at(-1);
  if (!sha256) return null;
  return (
    <>
      {/* Outside the card, so that it stays in view wherever the reader is in the change. */}
      <div className="gate-banner">
        <h3 id={heading}>
          <Hand /> {gate.title}
        </h3>
        <button
          type="button"
          className="button"
          onClick={() => form.current && bringIntoView(form.current)}
        >
          <ArrowDown /> Go to your answer
        </button>
      </div>
      <section className="gate" aria-labelledby={heading}>
        {revision && untested && <NoChecks title={NOTHING_TESTED} />}
        {warnings}
        {before?.outcome === "modify" && (
          <AnswerNote subject={`The previous ${plan ? "plan" : "revision"}`} answer={before} />
        )}
        {plan && <ProposedPlan run={run} plan={plan} />}
        {revision && <RevisionView run={run} revision={revision} warned />}
        <GateForm
          ref={form}
          run={run}
          shown={{ key: gate.key, sha256 }}
          subject={revision?.id ?? "the plan"}
          hint={HINTS[plan ? "plan" : change.patch_sha256 ? "brought" : "patch"]}
          caution={revision && untested ? NOTHING_TESTED : undefined}
          answering={answering}
        />
      </section>
    </>
  );
}
