import { CircleDashed, Gauge } from "lucide-react";
import type { Run } from "../api/types";
import { MemoButton } from "../audit/owner-tools";
import { findPassage, useRecord } from "../citations/record";
import { Markdown } from "../markdown/markdown";
import { whoSawWhat } from "../runs/leading";
import { conclusionBrokeOff, hasResult, isChecking, RESULT_NAMES } from "../runs/progress";
import { describeSeat, SeatName } from "../seats/seat-badge";
import { hasUsage, useShowUsage } from "../thread/usage";
import { CopyButton } from "../ui/copy-button";
import { Placeholder } from "../ui/placeholder";
import { briefAsMarkdown } from "./brief-as-markdown";
import { BriefView } from "./brief-view";
import { CheckSummary } from "./check-summary";
import { OpenObjections } from "./open-objections";
import { claimsOf, isUnchecked } from "./standing";

/** The conclusion or the brief, with who wrote it. */
export function Sheet({ run, writing }: { run: Run; writing: boolean }) {
  const record = useRecord();
  const [showUsage, setShowUsage] = useShowUsage();
  const name = RESULT_NAMES[run.mode];
  const conclusion = run.conclusion ?? run.conclusion_draft;
  const leadsTurn = run.turns.find(({ id }) => id === run.result_turn);
  const author = leadsTurn
    ? `${record.nameOf(leadsTurn.model)}, the lead`
    : run.organizer && record.nameOf(run.organizer);
  const seen = whoSawWhat(record.led, run.turns);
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
        <p className="hint truncate">{author && `by ${author}`}</p>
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
              run.brief
                ? briefAsMarkdown(run.brief, run.sources, describe, {
                    seen,
                    objections: run.open_objections,
                  })
                : conclusion
            }
          />
        )}
      </header>
      {run.brief && <BriefView brief={run.brief} objections={run.open_objections} />}
      {run.brief && <CheckSummary run={run} items={claims} />}
      {run.brief && answered.some(({ agent }) => agent) && (
        <p className="hint check-summary">
          A coding agent had a seat. Its program's own instructions are outside the trace.
        </p>
      )}
      {conclusion && (
        // A lead's conclusion ends with the open objections as text. Below, they are shown with links.
        <Markdown
          text={leadsTurn?.text ?? conclusion}
          streaming={writing}
          unfinished={leadsTurn?.cut_off || conclusionBrokeOff(run)}
        />
      )}
      {leadsTurn && <OpenObjections objections={run.open_objections} />}
      {writing && !conclusion && <Placeholder>{waitingWords(run, record.nameOf)}</Placeholder>}
      {leadsTurn && seen && <p className="hint check-summary">{seen}</p>}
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
