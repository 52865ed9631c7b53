import { lazy, useMemo } from "react";
import type { SourceQuote } from "../sources/references";
import { WITHHELD } from "../sources/source-words";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { linesOf, pathOf } from "./ranges";

export const CodeLines = lazy(() => import("./code-lines"));

/** The cited lines as the run has them, in one block. */
export function CitedCode({ source, passages }: SourceQuote) {
  const lines = useMemo(() => linesOf(passages), [passages]);
  if (source.withheld) return <p className="hint">{WITHHELD}</p>;
  return (
    <OnDemand standIn={<Placeholder />}>
      <CodeLines path={pathOf(source)} lines={lines} removed={source.removed} />
    </OnDemand>
  );
}
