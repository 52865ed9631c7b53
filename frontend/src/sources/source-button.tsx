import { TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode, use } from "react";
import { CitationsJump } from "../citations/citation-button";
import { leadsTo } from "../citations/leads-to";
import type { Departure } from "../citations/spotlight";
import { CodeButton } from "../code/code-button";
import { pageOf } from "../search/links";
import { meaningOf, useCiting } from "./citing";
import { KINDS } from "./kinds";
import { referencesTo, type SourceQuote } from "./references";
import "./sources.css";

/** A page with no title is named by its address. */
const SCHEME = /^https?:\/\/(?:www\.)?/;

interface Props {
  quote: SourceQuote;
  from: Departure["from"];
  /** The ID as it was written. Without one, the button shows the source's title. */
  written?: string;
}

export function SourceButton(props: Props) {
  return props.quote.source.kind === "code" ? (
    <CodeButton {...props} />
  ) : (
    <PassageButton {...props} />
  );
}

function PassageButton({ quote, from, written }: Props) {
  const { source, passages } = quote;
  const doubted = passages.some(({ warning }) => warning);
  const Icon = doubted ? TriangleAlert : KINDS[source.kind].Icon;
  const content = (
    <>
      <Icon className={doubted ? "caution" : undefined} />
      <bdi className="truncate">{written ?? source.title.replace(SCHEME, "")}</bdi>
    </>
  );
  if (!use(CitationsJump)) return <span className="source-chip">{content}</span>;

  const [reference = source.id] = referencesTo(passages.map(({ id }) => id));
  const locator = passages.length === 1 && passages[0]?.locator;
  return (
    <button
      type="button"
      className="source-chip"
      aria-label={`Source ${written ?? reference}: ${source.title}${locator ? `, ${locator}` : ""}${doubted ? ", with a warning" : ""}`}
      {...leadsTo(reference, from, quote)}
    >
      {content}
    </button>
  );
}

interface InlineProps {
  references: string[];
  bracketed: boolean;
  /** The text as it was written, for when none of its IDs is a citation. */
  children: ReactNode;
}

/** IDs that were written together in a text. */
export function InlineCitation(props: InlineProps) {
  const citing = useCiting();
  const meanings = [...new Set(props.references)].map((written) => ({
    written,
    meaning: meaningOf(citing, written, props.bracketed),
  }));
  if (meanings.every(({ meaning }) => !meaning)) return props.children;
  return meanings.map(({ written, meaning }, index) => (
    <Fragment key={written}>
      {index > 0 && <span className="citing-gap"> </span>}
      {meaning === "unknown" ? (
        <span className="source-chip" data-unknown="">
          <TriangleAlert />
          {written} unknown source
        </span>
      ) : meaning ? (
        <SourceButton quote={meaning} from={citing.from} written={written} />
      ) : (
        written
      )}
    </Fragment>
  ));
}

/** A link to a page that was read cites it too, so it is followed by the way to its passages. */
export function LinkedSource({ href }: { href: string }) {
  const citing = useCiting();
  const page = citing.sources.length > 0 && pageOf(href);
  const meanings = citing.sources
    .filter(({ url }) => page && url && pageOf(url) === page)
    .map(({ id }) => meaningOf(citing, id));
  const quote = meanings.find((meaning) => typeof meaning === "object");
  return (
    quote && (
      <>
        {" "}
        <SourceButton quote={quote} from={citing.from} written={quote.source.id} />
      </>
    )
  );
}
