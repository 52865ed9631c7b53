import type { CallRecord, Run, Turn } from "../api/types";
import { useRecord } from "../citations/record";
import { count, formatDuration, formatNumber, formatUsd } from "../lib/format";
import { CALLERS, callerOf } from "../runs/callers";

export default function UsageFigures(of: { turn: Turn } | { run: Run }) {
  return "turn" in of ? <TurnUsage {...of} /> : <RunUsage {...of} />;
}

function TurnUsage({ turn }: { turn: Turn }) {
  const calls = useRecord().calls.filter((call) => call.turn_id === turn.id);
  if (calls.length === 0) return null;
  const substitute = turn.answered_by && turn.answered_by !== turn.model;
  return (
    <p className="usage">
      {describeCalls(calls)}
      {substitute && ` · answered by ${turn.answered_by}`}
    </p>
  );
}

function RunUsage({ run }: { run: Run }) {
  const { hits, prompt_tokens, completion_tokens, cost_usd } = run.usage;
  const totals = [
    count(hits, "hit"),
    describeTokens(prompt_tokens, completion_tokens),
    run.finished_at && formatDuration(Date.parse(run.finished_at) - Date.parse(run.created_at)),
    describeCost(cost_usd),
  ];
  return (
    <div className="usage run-usage">
      {CALLERS.map((caller) => {
        const calls = run.calls.filter((call) => callerOf(call) === caller);
        return (
          calls.length > 0 && (
            <p key={caller}>
              {caller}: {describeCalls(calls)}
            </p>
          )
        );
      })}
      <p>Whole run: {totals.filter(Boolean).join(" · ")}</p>
    </div>
  );
}

export function describeCalls(calls: CallRecord[]): string {
  // A call that failed before any output has no figures, and makes no sum unknown.
  const counted = calls.filter((call) => !call.error || call.prompt_tokens !== null);
  const sum = (field: "prompt_tokens" | "completion_tokens" | "cost_usd") => {
    const known = counted.length > 0 && counted.every((call) => call[field] !== null);
    return known ? counted.reduce((total, call) => total + (call[field] ?? 0), 0) : null;
  };
  return [
    describeTokens(sum("prompt_tokens"), sum("completion_tokens")),
    formatDuration(calls.reduce((total, call) => total + call.duration_ms, 0)),
    describeCost(sum("cost_usd")),
  ].join(" · ");
}

function describeTokens(prompt: number | null, completion: number | null): string {
  if (prompt === null || completion === null) return "tokens not reported";
  return `${formatNumber(prompt)} tokens in, ${formatNumber(completion)} out`;
}

function describeCost(usd: number | null): string {
  return usd === null ? "cost unknown" : formatUsd(usd);
}
