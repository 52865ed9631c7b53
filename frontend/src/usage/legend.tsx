import { formatNumber } from "../lib/format";
import { ModelName } from "./model-name";
import { amountOf, type Series, type Slice, type Totals } from "./summary";
import { formatCost } from "./words";

interface Props {
  title: string;
  series: Series[];
  slice: Slice;
}

export function Legend({ title, series, slice }: Props) {
  return (
    <table className="usage-table usage-legend" aria-label="Legend">
      <thead>
        <tr>
          <th scope="col">{title}</th>
          <th scope="col">Tokens</th>
          <th scope="col">Cost</th>
        </tr>
      </thead>
      <tbody>
        {series.map((each, place) => (
          <tr key={`${each.hue}`}>
            <th scope="row">
              <ModelName {...each} />
            </th>
            <Figures totals={slice.parts[place]} />
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">Total</th>
          <Figures totals={slice.total} />
        </tr>
      </tfoot>
    </table>
  );
}

function Figures({ totals }: { totals: Totals | undefined }) {
  return (
    <>
      <td>{totals?.calls ? formatNumber(amountOf(totals, "tokens")) : "–"}</td>
      <td>{totals?.calls ? formatCost(totals) : "–"}</td>
    </>
  );
}
