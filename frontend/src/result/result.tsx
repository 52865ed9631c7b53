import { useMutation } from "@tanstack/react-query";
import { CircleStop, PenLine, RotateCw } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { hasCode } from "../api/errors";
import type { Run } from "../api/types";
import { AuditBar } from "../audit/owner-tools";
import { retryResult } from "../runs/actions";
import { isDirect } from "../runs/leading";
import { hasResult, isActive, resultNoun } from "../runs/progress";
import { hasUsage, Usage } from "../thread/usage";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { Placeholder } from "../ui/placeholder";
import { RejectedItems } from "./rejected-items";
import { Sheet } from "./sheet";
import "./result.css";

/** Notices that say why a run could end, and are no cause to distrust its result. */
const GOOD_NEWS = ["RESOLVED", "PROPOSAL_STANDS", "ENDED_EARLY"];

/** Puts a run's question back in the composer. Undefined where that is not on offer. */
export const AskAgain = createContext<((run: Run) => void) | undefined>(undefined);

/** All that follows the rounds: notices, the conclusion or brief, and why there is none. */
export function Result({ run, decision }: { run: Run; decision: ReactNode }) {
  const writing = isActive(run) && run.organizer !== null && !hasResult(run);
  const earlier = useEarlierTry(run);
  return (
    <>
      <Notices notices={run.notices} />
      {!isDirect(run) && (writing || hasResult(run) || run.conclusion_draft) && (
        <Sheet run={earlier ?? run} writing={writing && !earlier} />
      )}
      {earlier && <Placeholder>Writing the conclusion again…</Placeholder>}
      {run.brief && run.brief.rejected.length > 0 && <RejectedItems brief={run.brief} />}
      {!isActive(run) && !hasResult(run) && <Unfinished run={run} />}
      {decision}
      {!isActive(run) && <AuditBar />}
      {!isActive(run) && hasUsage(run) && <Usage run={run} />}
    </>
  );
}

export function Notices({ notices }: Pick<Run, "notices">) {
  return notices.map(({ code, message }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: notices are only ever added at the end
    <Callout key={index} tone={toneOf(code)} title={message} />
  ));
}

function toneOf(noticeCode: string) {
  return GOOD_NEWS.includes(noticeCode) ? "neutral" : "warning";
}

/** During a retry, the run as it was when it broke off. Its draft is shown until new text arrives. */
function useEarlierTry(run: Run): Run | undefined {
  const [ended, setEnded] = useState<Run>();
  if (!isActive(run) && ended !== run) setEnded(run);
  if (!isActive(run) || hasResult(run) || !ended?.conclusion_draft) return undefined;
  // A retried run keeps the old draft until its organizer starts, and then has an empty one.
  return ["", ended.conclusion_draft].includes(run.conclusion_draft) ? ended : undefined;
}

export function Unfinished({ run }: { run: Run }) {
  const retry = useMutation({ mutationFn: retryResult });
  const result = resultNoun(run);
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
