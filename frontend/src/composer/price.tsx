import { ShieldCheck } from "lucide-react";
import { lazy } from "react";
import type { Estimate } from "../api/types";
import { count, formatUsd } from "../lib/format";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import type { PriceProps } from "./price-panel";

const PricePanel = lazy(() => import("./price-panel"));

const TITLE = "What this question costs";

/** The most hits and the likely cost, as a button that opens the range and the cap. */
export function Price(props: PriceProps) {
  const { estimate, hitsCurrent, current, error } = props.forecast;
  const capped = props.cap.usd !== null;
  return (
    <Panel
      title={TITLE}
      align="end"
      className="price-panel"
      trigger={
        <button type="button" className="button quiet composer-price" title={TITLE}>
          {estimate && !error ? (
            <>
              <span>
                {capped && <ShieldCheck className="in-force" role="img" aria-label="Capped" />}
                <Figure current={hitsCurrent}>{count(estimate.hits, "hit")}</Figure>
              </span>
              <span className="composer-price-dot"> · </span>
              <Figure current={current}>{likelyCost(estimate)}</Figure>
            </>
          ) : (
            <Figure current={error !== null}>No estimate</Figure>
          )}
        </button>
      }
    >
      <OnDemand>
        <PricePanel {...props} />
      </OnDemand>
    </Panel>
  );
}

/** One that is out of date is hidden, but keeps its place so that nothing moves. */
export function Figure({ current, children }: { current: boolean; children: string }) {
  return <span className={current ? undefined : "outdated"}>{children}</span>;
}

/** The ends of the range are far from any usual run, so they stand in the panel, which explains them. */
function likelyCost({ cost_usd }: Estimate): string {
  if (!cost_usd) return "unpriced";
  if (cost_usd.high === 0) return "free";
  // An estimate of a few cents has no second digit worth the room on a phone.
  const { likely } = cost_usd;
  return `about ${formatUsd(likely < 0.1 ? Number(likely.toPrecision(1)) : likely)}`;
}
