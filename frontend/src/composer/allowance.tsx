import { Lock } from "lucide-react";
import { ApiError, hasCode } from "../api/errors";
import type { Me, Quota } from "../api/types";
import { count, formatNumber } from "../lib/format";
import { Callout } from "../ui/callout";
import { SIGN_IN } from "../ui/error-callout";
import { countHits, type Lineup, trimToFit } from "./estimate";

export function isShortOfHits(error: Error | null): error is ApiError & { quota: Quota } {
  return error instanceof ApiError && error.quota !== null;
}

/** Nothing for someone who has no limit. */
export function HitsLeft({ me: { user, quota } }: { me: Me }) {
  if (quota.limit === null || quota.remaining === null) return null;
  return (
    <p className="hint composer-caveat hits-left">
      <b>
        {formatNumber(quota.remaining)} of {count(quota.limit, "hit")}
      </b>{" "}
      left {user ? "today" : "as a guest"}. A hit is one model call.
    </p>
  );
}

interface Props {
  me: Me;
  /** Why the last send failed. Only this tells of the allowance that all guests share. */
  refusal: Error | null;
  lineup: Lineup;
  onTrim(lineup: Lineup): void;
}

/** Says when the council costs more than is left, and offers one that does not. */
export function Shortfall({ me, refusal, lineup, onTrim }: Props) {
  const { remaining } = isShortOfHits(refusal) ? refusal.quota : me.quota;
  const needed = countHits(lineup);
  if (remaining === null || needed <= remaining) return null;

  const pooled = hasCode(refusal, "GUEST_DAILY_QUOTA_EXCEEDED");
  const daily = pooled || me.user !== null;
  const left = `${pooled ? "guests together have" : "you have"} ${formatNumber(remaining)} left`;
  const trimmed = trimToFit(lineup, remaining);
  const advice = [
    trimmed ? `A smaller one fits, at ${count(countHits(trimmed), "hit")}.` : "No council fits.",
    daily && "The day ends at midnight UTC.",
    !trimmed && !me.user && "Sign in to go on.",
  ];
  const trim = trimmed && (
    <button type="button" className="button" onClick={() => onTrim(trimmed)}>
      Use {count(trimmed.council.length, "seat")} and {count(trimmed.rounds, "round")}
    </button>
  );

  return (
    <Callout
      tone="warning"
      role="alert"
      title={`This council needs ${count(needed, "hit")}, and ${left}${daily ? " today" : ""}.`}
      action={trim ?? (!me.user && SIGN_IN)}
    >
      {advice.filter(Boolean).join(" ")}
    </Callout>
  );
}

export function GuestsBarred() {
  return (
    <Callout icon={Lock} title="This site takes no questions from guests." action={SIGN_IN}>
      Sign in to ask. What you have written is kept.
    </Callout>
  );
}
