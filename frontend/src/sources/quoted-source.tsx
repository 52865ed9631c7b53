import type { ReactNode } from "react";
import { CitedCode } from "../code/cited-code";
import { count } from "../lib/format";
import { KINDS } from "./kinds";
import type { SourceQuote } from "./references";
import { PassageWarning, SourceWords } from "./source-words";
import "./sources.css";

/** A citation of a whole source may name hundreds. The list of sources has them all. */
const PASSAGES_SHOWN = 3;
const LINES_SHOWN = 10;

/** A source's words, away from the list of sources. `heading` replaces its title. */
export function QuotedSource({ source, passages, heading }: SourceQuote & { heading?: ReactNode }) {
  const { Icon } = KINDS[source.kind];
  const code = source.kind === "code";
  const shown = passages.slice(0, source.withheld ? 1 : code ? LINES_SHOWN : PASSAGES_SHOWN);
  const more = source.withheld ? 0 : passages.length - shown.length;
  return (
    <div className="quoted-source">
      {heading ?? (
        <p className="source-title">
          <Icon /> <bdi className="truncate">{source.title}</bdi>
        </p>
      )}
      {code ? (
        <CitedCode source={source} passages={shown} />
      ) : (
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
      )}
      {more > 0 && <p className="hint">And {count(more, code ? "more line" : "more passage")}.</p>}
    </div>
  );
}
