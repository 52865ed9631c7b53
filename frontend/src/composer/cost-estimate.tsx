import { count, formatUsd } from "../lib/format";
import { Panel } from "../ui/panel";
import { countHits, estimateUsd, type Plan, REPLY_TOKENS } from "./estimate";

export function CostEstimate(plan: Plan) {
  const hits = count(countHits(plan), "hit");
  const usd = estimateUsd(plan);

  return (
    <Panel
      title="What this question costs"
      align="end"
      trigger={
        <button type="button" className="button quiet composer-estimate">
          <span>{hits}</span>
          {usd ? (
            <>
              <span className="composer-estimate-dot"> · </span>
              <span>≈ {formatUsd(usd)}</span>
            </>
          ) : null}
        </button>
      }
    >
      <p>
        A hit is one model call. {count(plan.council.length, "seat")} answer, then critique for{" "}
        {count(plan.rounds, "round")},{" "}
        {plan.checked
          ? "the organizer writes the brief, and the checker reads each claim beside its sources"
          : "and the organizer writes the result"}
        : {hits}.
      </p>
      <p className="hint">{aboutMoney(usd)}</p>
    </Panel>
  );
}

function aboutMoney(usd: number | null): string {
  if (usd === null) return "There is no estimate in money, because a model has no listed price.";
  if (usd === 0) return "These models cost nothing to call.";
  return `About ${formatUsd(usd)} at list prices, with the files and the chat so far, if replies run to ${REPLY_TOKENS} tokens. Reasoning and searches cost more.`;
}
