import { useQuery } from "@tanstack/react-query";
import { hasCode } from "../api/errors";
import { keys } from "../api/queries";
import type { Me, Mode } from "../api/types";
import { count, formatNumber } from "../lib/format";
import { Callout } from "../ui/callout";
import { SIGN_IN } from "../ui/error-callout";
import { chooseSeating } from "./choices";
import { findFit } from "./fitting";
import { chooseProcedure } from "./procedure";
import { describeRounds, protocolOf } from "./protocols";
import type { Seating } from "./seating";
import type { Setup } from "./setup";
import { fetchEstimate } from "./use-estimate";

export interface ShortfallProps {
  me: Me;
  mode: Mode;
  seating: Seating;
  setup: Setup;
  needed: number;
  remaining: number;
  /** Why the last send failed. Only this tells of the allowance that all guests share. */
  refusal: Error | null;
  onChange(): void;
}

/** Says that the council costs more than is left, and offers one that does not. */
export default function Shortfall(props: ShortfallProps) {
  const { me, mode, seating, setup, needed, remaining, refusal, onChange } = props;
  const { data: fit } = useQuery({
    queryKey: [...keys.fit, mode, setup, remaining],
    queryFn: ({ signal }) =>
      findFit(setup, remaining, async (smaller) => {
        const { hits } = await fetchEstimate({ ...smaller, max_cost_usd: null, mode }, signal);
        return hits;
      }),
  });

  function accept(smaller: Setup) {
    // A direct question needs no seat given up.
    if (!protocolOf(smaller.protocol).solo) {
      chooseSeating({ ...seating, council: seating.council.slice(0, smaller.models.length) });
    }
    chooseProcedure(smaller);
    onChange();
  }

  const pooled = hasCode(refusal, "GUEST_DAILY_QUOTA_EXCEEDED");
  const daily = pooled || me.user !== null;
  const left = `${pooled ? "guests together have" : "you have"} ${formatNumber(remaining)} left`;
  const advice = [
    fit && `A smaller one fits, at ${count(fit.hits, "hit")}.`,
    fit && setup.until_settled && "It has no judge to end it early.",
    fit && setup.may_ask && "It asks you no questions.",
    fit === null && "No council fits.",
    daily && "The day ends at midnight UTC.",
    fit === null && !me.user && "Sign in to go on.",
  ];
  const offer = fit && (
    <button type="button" className="button" onClick={() => accept(fit.setup)}>
      {describeOffer(fit.setup)}
    </button>
  );

  return (
    <Callout
      tone="warning"
      role="alert"
      title={`This council needs ${count(needed, "hit")}, and ${left}${daily ? " today" : ""}.`}
      action={fit === null ? !me.user && SIGN_IN : offer}
    >
      {advice.filter(Boolean).join(" ")}
    </Callout>
  );
}

function describeOffer(setup: Setup): string {
  const protocol = protocolOf(setup.protocol);
  const seats = count(setup.models.length, "seat");
  if (protocol.solo) return "Ask one seat directly";
  return protocol.unit
    ? `Use ${seats} and ${describeRounds(setup)}`
    : `${protocol.name} with ${seats}`;
}
