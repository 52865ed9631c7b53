import { useMutation } from "@tanstack/react-query";
import { CircleDashed, CircleStop, Gauge, PenLine, RotateCw } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { hasCode } from "../api/errors";
import type { Run } from "../api/types";
import { AuditBar, MemoButton } from "../audit/owner-tools";
import { findPassage, useRecord } from "../citations/record";
import { Markdown } from "../markdown/markdown";
import { retryResult } from "../runs/actions";
import {
  conclusionBrokeOff,
  hasResult,
  isActive,
  isChecking,
  RESULT_NAMES,
} from "../runs/progress";
import { describeSeat, SeatName } from "../seats/seat-badge";
import { hasUsage, RunUsage, useShowUsage } from "../thread/usage";
import { Callout } from "../ui/callout";
import { CopyButton } from "../ui/copy-button";
import { ErrorCallout } from "../ui/error-callout";
import { Placeholder } from "../ui/placeholder";
import { briefAsMarkdown } from "./brief-as-markdown";
import { BriefView } from "./brief-view";
import { CheckSummary } from "./check-summary";
import { RejectedItems } from "./rejected-items";
import { claimsOf, isUnchecked } from "./standing";
import "./result.css";

/** Puts a run's question back in the composer. Undefined where that is not on offer. */
export const AskAgain = createContext<((run: Run) => void) | undefined>(undefined);

/** All that follows the rounds: notices, the conclusion or brief, and why there is none. */
export function Result({ run, decision }: { run: Run; decision: ReactNode }) {
  const writing = isActive(run) && run.organizer !== null && !hasResult(run);
  const earlier = useEarlierTry(run);
  return (
    <>
      {run.notices.map(({ message }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: notices are only ever added at the end
        <Callout key={index} tone="warning" title={message} />
      ))}
      {(writing || hasResult(run) || run.conclusion_draft) && (
        <Sheet run={earlier ?? run} writing={writing && !earlier} />
      )}
      {earlier && <Placeholder>Writing the conclusion again…</Placeholder>}
      {run.brief && run.brief.rejected.length > 0 && <RejectedItems brief={run.brief} />}
      {!isActive(run) && !hasResult(run) && <Unfinished run={run} />}
      {decision}
      {!isActive(run) && <AuditBar />}
      {!isActive(run) && <RunUsage run={run} />}
    </>
  );
}

/** During a retry, the run as it was when it broke off. Its draft is shown until new text arrives. */
function useEarlierTry(run: Run): Run | undefined {
  const [ended, setEnded] = useState<Run>();
  if (!isActive(run) && ended !== run) setEnded(run);
  if (!isActive(run) || hasResult(run) || !ended?.conclusion_draft) return undefined;
  // A retried run keeps the old draft until its organizer starts, and then has an empty one.
  return ["", ended.conclusion_draft].includes(run.conclusion_draft) ? ended : undefined;
}

function Sheet({ run, writing }: { run: Run; writing: boolean }) {
  const record = useRecord();
  const [showUsage, setShowUsage] = useShowUsage();
  const name = RESULT_NAMES[run.mode];
  const conclusion = run.conclusion ?? run.conclusion_draft;
  const claims = run.brief ? claimsOf(run.brief) : [];
  const unchecked = claims.length > 0 && isUnchecked(claims);
  const answered = record.seats.filter(({ label }) =>
    run.turns.some((turn) => turn.seat === label && turn.status === "completed"),
  );

  function describe(passageId: string): string {
    const passage = findPassage(record, passageId);
    return passage ? `${describeSeat(passage.seat)}, ${passage.stage.title}` : "not in this run";
  }

  return (
    <article className="result" aria-label={name} aria-busy={writing}>
      <header className="result-header">
        <h3>{writing || hasResult(run) ? name : `Unfinished ${name.toLowerCase()}`}</h3>
        <p className="hint truncate">{run.organizer && `by ${record.nameOf(run.organizer)}`}</p>
        {unchecked && (
          <span className="result-unchecked caution">
            <CircleDashed /> Unchecked
          </span>
        )}
        {run.brief && <MemoButton />}
        {!writing && hasUsage(run) && (
          <button
            type="button"
            className="icon-button small"
            aria-label="Tokens, time and cost"
            title="Tokens, time and cost"
            aria-pressed={showUsage}
            onClick={() => setShowUsage(!showUsage)}
          >
            <Gauge />
          </button>
        )}
        {!writing && (
          <CopyButton
            label={`Copy the ${name.toLowerCase()}`}
            text={() =>
              run.brief ? briefAsMarkdown(run.brief, run.sources, describe) : conclusion
            }
          />
        )}
      </header>
      {run.brief && <BriefView brief={run.brief} />}
      {run.brief && <CheckSummary run={run} items={claims} />}
      {conclusion && (
        <Markdown text={conclusion} streaming={writing} unfinished={conclusionBrokeOff(run)} />
      )}
      {writing && !conclusion && <Placeholder>{waitingWords(run, record.nameOf)}</Placeholder>}
      <ul className="result-seats" aria-label="Seats that answered">
        {answered.map((seat) => (
          <li key={seat.label}>
            <SeatName seat={seat} />
          </li>
        ))}
      </ul>
    </article>
  );
}

function waitingWords(run: Run, nameOf: (modelId: string) => string): string {
  if (run.checker && isChecking(run)) return `Checking the claims with ${nameOf(run.checker)}…`;
  return run.mode === "auditable"
    ? "Writing the brief. It appears once its citations are checked."
    : "Reading the debate…";
}

function Unfinished({ run }: { run: Run }) {
  const retry = useMutation({ mutationFn: retryResult });
  const result = RESULT_NAMES[run.mode].toLowerCase();
  const askAgain = use(AskAgain);
  // A run that an earlier release stored may say `retryable` after its last retry.
  const retryable = run.retryable && !hasCode(retry.error, "NOT_RETRYABLE");
  const offer = retryable ? ` Retry writes the ${result} from it, for 1 hit.` : "";
  const action = retryable ? (
    <button
      type="button"
      className="button"
      aria-disabled={retry.isPending}
      onClick={() => retry.isPending || retry.mutate(run)}
    >
      <RotateCw /> Retry
    </button>
  ) : (
    askAgain && (
      <button type="button" className="button" onClick={() => askAgain(run)}>
        <PenLine /> Ask again
      </button>
    )
  );

  return (
    <>
      {run.error ? (
        <Callout tone="danger" title={run.error.message} action={action}>
          {run.error.remedy}
        </Callout>
      ) : (
        <Callout icon={CircleStop} title="This run was stopped." action={action}>
          {`What had arrived is kept.${offer}`}
        </Callout>
      )}
      {retry.error && <ErrorCallout error={retry.error} />}
    </>
  );
}
