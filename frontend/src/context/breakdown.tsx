import { FoldVertical } from "lucide-react";
import { useModels } from "../api/queries";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { formatNumber } from "../lib/format";
import { LEVEL_WORDS, type Reading } from "./reading";
import type { Meter } from "./use-meter";
import "./breakdown.css";

export interface BreakdownProps {
  reading: Reading;
  meter: Meter;
  /** Whether a run is under way. */
  busy: boolean;
}

export default function Breakdown(props: BreakdownProps) {
  const { context, percent, level } = props.reading;
  const { used_tokens: tokens, limit_tokens: limit } = context;
  const narrowest = useModels().data?.models.find(({ id }) => id === context.limited_by);
  const share = (amount: number) => `${Math.round((100 * amount) / limit)}%`;
  const used = `${formatNumber(tokens)} of ${formatNumber(limit)} tokens`;
  const parts = {
    "Chat so far": context.history_tokens,
    "Attached files": context.attachment_tokens,
    "Your question, and room to answer it": context.reserved_tokens,
  };

  return (
    <>
      <p className="context-total">
        <span>{used}</span> <b>{percent}%</b>
      </p>
      <div className="context-bar" data-level={level}>
        <meter
          className="sr-only"
          aria-label="Context used"
          aria-valuetext={used}
          value={tokens}
          max={limit}
        />
        <div style={{ width: share(Math.min(tokens, limit)) }} />
        {[context.compact_at, context.reject_at].map((mark) => (
          <span key={mark} style={{ left: share(mark) }}>
            {share(mark)}
          </span>
        ))}
      </div>
      <dl className="context-parts">
        {Object.entries(parts).map(([name, amount]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{formatNumber(amount)}</dd>
          </div>
        ))}
      </dl>
      <p>{LEVEL_WORDS[level]}</p>
      <p className="hint">
        {narrowest?.name ?? context.limited_by} has the smallest window among the seats and the
        organizer
        {narrowest?.context_length === null && ", as assumed, since its provider names none"}. Past{" "}
        {share(context.compact_at)}, a saved chat's older runs are summarised after a run. Past{" "}
        {share(context.reject_at)}, they are summarised first, or the question is refused.
      </p>
      <Compact {...props} />
    </>
  );
}

function Compact({ reading, meter, busy }: BreakdownProps) {
  const signedIn = useSignedIn();
  if (!signedIn) {
    return (
      <button
        type="button"
        className="button"
        onClick={() => openSignInBecause("Compacting a chat needs an account.")}
      >
        Sign in to compact
      </button>
    );
  }
  const obstacle = obstacleTo(reading, busy);
  const disabled = meter.compacting || obstacle !== undefined;
  return (
    <>
      {/* Two buttons, so that a second press on the first does not stop what it began. */}
      <div className="context-actions">
        <button
          type="button"
          className="button"
          aria-disabled={disabled}
          onClick={() => disabled || meter.compact()}
        >
          <FoldVertical /> Compact now
        </button>
        {meter.compacting && (
          <button type="button" className="button" onClick={meter.stop}>
            Stop compacting
          </button>
        )}
      </div>
      <p className="hint context-footnote">
        {obstacle ?? "It costs no hits, and every run stays in the chat."}
      </p>
    </>
  );
}

function obstacleTo({ context }: Reading, busy: boolean): string | undefined {
  if (busy) return "Wait for this run to end.";
  return context.can_compact ? undefined : "There are no older runs to summarise.";
}
