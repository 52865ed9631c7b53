import { ShieldCheck } from "lucide-react";
import { lazy } from "react";
import type { Estimate } from "../api/types";
import { count, formatUsd } from "../lib/format";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import type { PriceProps } from "./price-panel";

const PricePanel = lazy(() => import("./price-panel"));

const TITLE = "What this question costs";

/** The most hits and the range of the cost, as a button that opens the details and the cap. */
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
              <Figure current={current}>{rangeOf(estimate)}</Figure>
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

/** From the likely cost up. The lowest is of one-line replies, and would only flatter. */
function rangeOf({ cost_usd }: Estimate): string {
  if (!cost_usd) return "unpriced";
  if (cost_usd.high === 0) return "free";
  // A phone has no room for a second digit of a fraction of a cent.
  const { likely } = cost_usd;
  const from = formatUsd(likely < 0.01 ? Number(likely.toPrecision(1)) : likely);
  const high = formatUsd(cost_usd.high);
  return from === high ? high : `${from}–${high.slice(1)}`;
}
