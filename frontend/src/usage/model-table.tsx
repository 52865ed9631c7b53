import { formatNumber } from "../lib/format";
import { ModelName } from "./model-name";
import type { Summary, Totals } from "./summary";
import { formatCost } from "./words";

export function ModelTable({ summary }: { summary: Summary }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: on a phone it scrolls, which keys must do too
    <section className="usage-models" aria-label="By model" tabIndex={0}>
      <table className="usage-table">
        <thead>
          <tr>
            {["Model", "Cost", "Calls", "Tokens in", "Tokens out"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {summary.models.map(({ name, hue, total }) => (
            <tr key={name}>
              <th scope="row">
                <ModelName name={name} hue={hue} />
              </th>
              <Figures totals={total} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Total</th>
            <Figures totals={summary.total} />
          </tr>
        </tfoot>
      </table>
    </section>
  );
}

function Figures({ totals }: { totals: Totals }) {
  return (
    <>
      <td>{formatCost(totals)}</td>
      <td>{formatNumber(totals.calls)}</td>
      <td>{formatNumber(totals.prompt_tokens)}</td>
      <td>{formatNumber(totals.completion_tokens)}</td>
    </>
  );
}
