import { useMemo, useState } from "react";
import type { Span } from "../lib/code-points";
import { CopyButton } from "../ui/copy-button";
import { partsOf } from "./parts";
import { Stepper } from "./stepper";
import { blocksIn, cellsOf, type Table, tablesOf } from "./tables";

interface Props {
  text: string;
  cited: Span | undefined;
}

export function FileText({ text, cited }: Props) {
  const parts = useMemo(() => partsOf(text), [text]);
  const tables = useMemo(() => tablesOf(text), [text]);
  const [index, setIndex] = useState(parts.findIndex(({ end }) => end > (cited?.start ?? -1)));
  const part = parts[index];

  return (
    <div className="exact-text file-pane">
      <div className="exact-text-bar">
        <h3 className="eyebrow">What every seat reads</h3>
        <Stepper noun="Part" index={index} total={parts.length} onChange={setIndex} />
        <CopyButton label="Copy the whole text" text={() => text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div key={index} ref={showCited} className="file-scroller" tabIndex={0}>
        {part &&
          blocksIn(part, tables).map((block) =>
            "rows" in block ? (
              <Rows key={block.start} text={text} cited={cited} table={block} />
            ) : (
              <Lines key={block.start} text={text} cited={cited} {...block} />
            ),
          )}
      </div>
    </div>
  );
}

function showCited(scroller: HTMLElement | null): void {
  const cited = scroller?.querySelector("[data-cited]");
  // A row may be wider than the pane, and is read from its first cell.
  (cited?.querySelector("td") ?? cited)?.scrollIntoView({ block: "center" });
}

function Lines({ text, cited, start, end }: Props & Span) {
  const from = Math.max(start, cited?.start ?? end);
  const to = Math.min(end, cited?.end ?? end);
  return (
    <pre className="verbatim">
      {from < to ? (
        <>
          {text.slice(start, from)}
          <mark data-cited="">{text.slice(from, to)}</mark>
          {text.slice(to, end)}
        </>
      ) : (
        text.slice(start, end)
      )}
    </pre>
  );
}

function Rows({ text, cited, table }: Props & { table: Table }) {
  const cells = (values: string[], Cell: "th" | "td") =>
    values.map((value, column) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: the cells never move
      <Cell key={column}>{value}</Cell>
    ));
  return (
    <table>
      {table.header.some(Boolean) && (
        <thead>
          <tr>{cells(table.header, "th")}</tr>
        </thead>
      )}
      <tbody>
        {table.rows.map(({ start, end }) => (
          <tr
            key={start}
            data-cited={cited && cited.start < end && start < cited.end ? "" : undefined}
          >
            {cells(cellsOf(text.slice(start, end)), "td")}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
