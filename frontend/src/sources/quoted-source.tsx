import type { ReactNode } from "react";
import { count } from "../lib/format";
import { KINDS } from "./kinds";
import type { SourceQuote } from "./references";
import { PassageWarning, SourceWords } from "./source-words";
import "./sources.css";

/** A citation of a whole source may name hundreds. The list of sources has them all. */
const PASSAGES_SHOWN = 3;

/** A source's words, away from the list of sources. `heading` replaces its title. */
export function QuotedSource({ source, passages, heading }: SourceQuote & { heading?: ReactNode }) {
  const { Icon } = KINDS[source.kind];
  const shown = passages.slice(0, source.withheld ? 1 : PASSAGES_SHOWN);
  const more = source.withheld ? 0 : passages.length - shown.length;
  return (
    <div className="quoted-source">
      {heading ?? (
        <p className="source-title">
          <Icon /> <bdi className="truncate">{source.title}</bdi>
        </p>
      )}
      <blockquote>
        {shown.map((passage) => (
          <div key={passage.id}>
            <PassageWarning passage={passage} />
            <SourceWords source={source} passage={passage} />
            <p className="source-locator">
              {passage.id} {passage.locator && <bdi>· {passage.locator}</bdi>}
            </p>
          </div>
        ))}
      </blockquote>
      {more > 0 && <p className="hint">And {count(more, "more passage")}.</p>}
    </div>
  );
}
