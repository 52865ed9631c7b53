import { useId } from "react";
import type { Estimate, Model } from "../api/types";
import { count, formatUsd } from "../lib/format";
import { LineField } from "../ui/form";
import { type Cap, problemWith, spellUsd, typeCap } from "./cap";
import { describeProblem, describeUnpriced } from "./cap-words";
import { Figure } from "./price";
import type { Forecast } from "./use-estimate";
import "./price-panel.css";

const RANGE = [
  ["low", "With short replies"],
  ["likely", "Likely"],
  ["high", "With everything at its limit"],
] as const;

export interface PriceProps {
  forecast: Forecast;
  cap: Cap;
  models: Model[];
}

export default function PricePanel(props: PriceProps) {
  const { estimate, error } = props.forecast;
  return (
    <>
      {error ? (
        <p className="caution">There is no estimate. {error.message}</p>
      ) : (
        estimate && <Figures {...props} estimate={estimate} />
      )}
      <CapField {...props} />
    </>
  );
}

function Figures({ estimate, forecast, models }: PriceProps & { estimate: Estimate }) {
  const { hits, cost_usd: cost } = estimate;
  return (
    <>
      <p>
        At most <Figure current={forecast.hitsCurrent}>{count(hits, "hit")}</Figure>. A hit is one
        model call.
      </p>
      {!cost && (
        <p className="caution">
          {describeUnpriced(estimate, models)} So the cost is unknown, and may not be zero.
        </p>
      )}
      {cost?.high === 0 && <p className="hint">These models cost nothing to call.</p>}
      {cost && cost.high > 0 && (
        <>
          <dl className="price-range">
            {RANGE.map(([end, name]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  <Figure current={forecast.current}>{formatUsd(cost[end])}</Figure>
                </dd>
              </div>
            ))}
          </dl>
          <p className="hint">
            At list prices, with the chat so far, files, roles and reasoning. The last figure has
            every reply at its longest, and every tool and revision used up. A cap lowers it.
          </p>
        </>
      )}
    </>
  );
}

function CapField({ cap, forecast: { estimate }, models }: PriceProps) {
  const [field, hint] = [useId(), useId()];
  const problem = problemWith(cap, estimate);
  const promise = cap.usd
    ? `No run costs more than $${spellUsd(cap.usd)}.`
    : "A cap holds for each run.";
  return (
    <div className="price-cap">
      <label htmlFor={field}>Cost cap, in US dollars</label>
      <LineField
        id={field}
        inputMode="decimal"
        placeholder="No cap"
        maxLength={20}
        aria-invalid={problem !== undefined}
        aria-describedby={hint}
        value={cap.text}
        onChange={typeCap}
      />
      <p id={hint} className={problem ? "hint caution" : "hint"}>
        {problem
          ? describeProblem(problem, estimate, models)
          : `${promise} What no longer fits is skipped, and the run says so.`}
      </p>
    </div>
  );
}
