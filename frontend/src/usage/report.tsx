import { useMemo, useState } from "react";
import { count, formatNumber } from "../lib/format";
import { Callout } from "../ui/callout";
import { Segmented } from "../ui/segmented";
import { ModelTable } from "./model-table";
import { Plot } from "./plot";
import type { UsageReport } from "./queries";
import { amountOf, type Measure, summarize } from "./summary";
import { formatCost, formatDay } from "./words";

const MEASURES = [
  { value: "cost", content: "Cost" },
  { value: "tokens", content: "Tokens" },
] as const;

export function Report({ report }: { report: UsageReport }) {
  const summary = useMemo(() => summarize(report), [report]);
  const { total } = summary;
  const [chosen, setChosen] = useState<Measure>();
  // Free models would leave the plot of cost empty.
  const measure = chosen ?? (total.cost_usd > 0 ? "cost" : "tokens");

  if (report.items.length === 0) {
    return (
      <p className="usage-empty">
        No model was called from {formatDay(report.first_day, true)} to{" "}
        {formatDay(report.last_day, true)}. Once a council has been asked, its cost and tokens are
        plotted here.
      </p>
    );
  }
  return (
    <>
      <dl className="usage-totals">
        <Total name="Cost" figure={formatCost(total)} />
        <Total name="Tokens" figure={formatNumber(amountOf(total, "tokens"))} />
        <Total name="Calls" figure={formatNumber(total.calls)} />
      </dl>
      {total.unpriced_calls > 0 && (
        <Callout title={`No price is known for ${count(total.unpriced_calls, "call")}.`}>
          The tokens are counted here, and the cost is not. The provider may still charge.
        </Callout>
      )}
      <div className="usage-heading">
        <h2>By day</h2>
        <Segmented<Measure>
          label="Measure"
          options={MEASURES}
          value={measure}
          onChange={setChosen}
        />
      </div>
      <Plot key={report.first_day} summary={summary} measure={measure} />
      <div className="usage-heading">
        <h2>By model</h2>
      </div>
      <ModelTable summary={summary} />
    </>
  );
}

function Total({ name, figure }: { name: string; figure: string }) {
  return (
    <div>
      <dt className="eyebrow">{name}</dt>
      <dd>{figure}</dd>
    </div>
  );
}
