import { Lock } from "lucide-react";
import { lazy } from "react";
import { ApiError } from "../api/errors";
import type { Me, Quota } from "../api/types";
import { count, formatNumber } from "../lib/format";
import { Callout } from "../ui/callout";
import { SIGN_IN } from "../ui/error-callout";
import { OnDemand } from "../ui/on-demand";
import type { ShortfallProps } from "./shortfall";

const Shortfall = lazy(() => import("./shortfall"));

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

/** Nothing while the hits that are left pay for the council. */
export function ShortfallNotice(props: Omit<ShortfallProps, "remaining">) {
  const { me, refusal, needed } = props;
  const { remaining } = isShortOfHits(refusal) ? refusal.quota : me.quota;
  if (remaining === null || needed <= remaining) return null;
  return (
    <OnDemand>
      <Shortfall {...props} remaining={remaining} />
    </OnDemand>
  );
}

export function GuestsBarred() {
  return (
    <Callout icon={Lock} title="This site takes no questions from guests." action={SIGN_IN}>
      Sign in to ask. What you have written is kept.
    </Callout>
  );
}
