import { TriangleAlert } from "lucide-react";
import type { CitedSource, SourcePassage } from "../api/types";

export const WITHHELD = "The owner left this text out.";

export function PassageWarning({ passage }: { passage: SourcePassage }) {
  if (!passage.warning) return null;
  return (
    <p className="source-warning caution">
      <TriangleAlert role="img" aria-label="Warning" /> {passage.warning}
    </p>
  );
}

/** A source's passage. It is plain text, and never Markdown. */
export function SourceWords({ source, passage }: { source: CitedSource; passage: SourcePassage }) {
  if (source.withheld) return <p className="hint">{WITHHELD}</p>;
  if (passage.cells.length === 0) {
    return (
      <p className="source-words verbatim" data-kind={source.kind} dir="auto">
        {passage.text}
      </p>
    );
  }
  // A table would have to scroll sideways on a phone. These pairs wrap.
  return (
    <dl className="source-row">
      {passage.cells.map(([name, value], column) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two columns may have the same name
        <div key={column}>
          <dt dir="auto">{name}</dt>
          <dd dir="auto">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
