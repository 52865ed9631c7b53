import type { ReactNode } from "react";
import { CitationButton } from "../citations/citation-button";
import { quoteOf } from "../citations/quote";
import { findPassage, useRecord } from "../citations/record";
import { Markdown } from "../markdown/markdown";
import { useCiting } from "../sources/citing";
import { QuotedSource } from "../sources/quoted-source";
import { quotesOf } from "../sources/references";
import { SourceButton } from "../sources/source-button";
import "./conflict.css";

/** Some words, and beside them the passages of sources that contradict them. */
export function Conflict({ passageIds, children }: { passageIds: string[]; children: ReactNode }) {
  const quotes = quotesOf(useCiting().sources, passageIds);
  return (
    <div className="conflict">
      {children}
      {quotes.map((quote) => (
        <QuotedSource
          key={quote.source.id}
          {...quote}
          heading={
            <p className="conflict-lead">
              The source says <SourceButton quote={quote} from="brief" />
            </p>
          }
        />
      ))}
    </div>
  );
}

export function SeatWords({ passageId }: { passageId: string }) {
  const passage = findPassage(useRecord(), passageId);
  if (!passage) return null;
  return (
    <div className="conflict-seat" data-hue={passage.seat.hue}>
      <p className="conflict-lead">
        The seat wrote <CitationButton passageId={passageId} from="brief" />
      </p>
      <blockquote>
        <Markdown text={quoteOf(passage.turn, passageId)} />
      </blockquote>
    </div>
  );
}
