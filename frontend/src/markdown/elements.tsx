import type { Components } from "hast-util-to-jsx-runtime";
import { ImageOff, Square, SquareCheck } from "lucide-react";
import {
  type ComponentProps,
  createContext,
  lazy,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  Suspense,
  use,
} from "react";
import { ErrorBoundary } from "react-error-boundary";
import { CitationsJump } from "../citations/citation-button";
import { bringIntoView, depart } from "../citations/spotlight";
import { useUnsourced } from "../search/links";
import { InlineCitation, LinkedSource } from "../sources/source-button";
import { CopyButton } from "../ui/copy-button";
import { MAX_FORMULA_CHARS } from "./notation";

const Formula = lazy(() => import("./formula"));
const HighlightedCode = lazy(() => import("./highlighted-code"));

/** With a macro of its own, a short formula can expand to a huge one. */
const MACRO = /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![A-Za-z])/;
/** KaTeX lays out as many columns as this asks for, whatever the formula has. */
const MANY_COLUMNS = /\\begin\{align(?:ed)?at\*?\}(?!\{\d{1,2}\})/;
const SPACES_AND_COMMENTS = /(\\.)|%.*|\s/g;

const InsideLink = createContext(false);

/** How Markdown's elements are drawn. None of them makes a request. */
export const ELEMENTS: Partial<Components> = {
  h1: heading("h1"),
  h2: heading("h2"),
  h3: heading("h3"),
  h4: heading("h4"),
  h5: heading("h5"),
  h6: heading("h6"),
  a: Link,
  cite: Cite,
  pre: Preformatted,
  code: ({ className, children }) =>
    className?.includes("language-math") ? (
      <Maths source={String(children ?? "")} display={false} />
    ) : (
      <code>{children}</code>
    ),
  // Loading an image would give its host the reader's address, and any chat text in the URL.
  img: ({ src, alt }) => (
    <Link href={src}>
      <ImageOff />
      {alt ? `Image: ${alt}` : "Image"}
    </Link>
  ),
  input: ({ checked }) =>
    checked ? (
      <SquareCheck role="img" aria-label="Done" />
    ) : (
      <Square role="img" aria-label="To do" />
    ),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div className="table-scroller" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  th: ({ children, style }) =>
    children ? <th style={style}>{children}</th> : <td style={style} />,
};

/** A model's headings all sit at one level, below those of the page. */
function heading(writtenAs: string) {
  return ({ children, className }: ComponentProps<"h4">) => (
    <h4 className={className} data-written-as={writtenAs}>
      {children}
    </h4>
  );
}

/** What `findCitations` and `markSpan` add to an element. */
interface Marks {
  "data-references"?: string;
  "data-bracketed"?: boolean;
  "data-cited"?: string;
}

function Cite(props: ComponentProps<"cite"> & Marks) {
  return (
    <InlineCitation
      references={String(props["data-references"]).split(" ")}
      bracketed={props["data-bracketed"] === true}
    >
      {props.children}
    </InlineCitation>
  );
}

function Link({ href = "", id, children }: ComponentProps<"a">) {
  const nested = use(InsideLink);
  const unsourced = useUnsourced(href);
  const jumps = use(CitationsJump);
  const external = /^(https?:\/\/|mailto:)/i.test(href);
  if (nested || !(external || href.startsWith("#"))) return <span>{children}</span>;
  const away = { target: "_blank", rel: "noopener noreferrer nofollow", title: href };
  const within = { "data-place": "link", onClick: jump };

  // The browser's own Back would not restore the thread's scroll, nor the focus.
  function jump(event: MouseEvent<HTMLElement>) {
    event.preventDefault();
    const target = document.getElementById(href.slice(1));
    if (!target) return;
    if (jumps) depart(event.currentTarget, "text");
    bringIntoView(target);
  }

  return (
    <>
      <a href={href} id={id} {...(external ? away : within)}>
        <InsideLink value={true}>{children}</InsideLink>
      </a>
      {external && unsourced && <small className="unsourced"> not from a search</small>}
      {external && <LinkedSource href={href} />}
    </>
  );
}

function Preformatted(props: ComponentProps<"pre"> & Marks) {
  // A `pre` holds one `code`, and that holds only text.
  const code = (props.children as ReactElement<{ className?: string; children?: string }>).props;
  const language = /language-([^,\s]+)/.exec(code.className ?? "")?.[1];
  const source = (code.children ?? "").replace(/\n$/, "");
  return <CodeBlock language={language} source={source} cited={"data-cited" in props} />;
}

interface CodeProps {
  language: string | undefined;
  source: string;
  cited: boolean;
}

export function CodeBlock({ language, source, cited }: CodeProps) {
  const mark = cited ? "" : undefined;
  if (language === "math") {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      <div className="formula-block" data-cited={mark} tabIndex={0}>
        <Maths source={source} display />
      </div>
    );
  }
  return (
    <div className="code-block" data-cited={mark}>
      <div className="code-block-bar">
        <span className="truncate">{language}</span>
        <CopyButton label="Copy code" text={() => source} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre tabIndex={0} dir="ltr">
        <code>
          <WhenLoaded plain={source}>
            {language ? <HighlightedCode language={language} source={source} /> : source}
          </WhenLoaded>
        </code>
      </pre>
    </div>
  );
}

function Maths({ source, display }: { source: string; display: boolean }) {
  const plain = <code>{source}</code>;
  if (isUnbounded(source)) return plain;
  return (
    <WhenLoaded plain={plain}>
      <Formula source={source} display={display} />
    </WhenLoaded>
  );
}

function isUnbounded(formula: string): boolean {
  return (
    formula.length > MAX_FORMULA_CHARS ||
    MACRO.test(formula) ||
    MANY_COLUMNS.test(formula.replace(SPACES_AND_COMMENTS, "$1"))
  );
}

/** Shows the source until its renderer has loaded, and for good if that fails. */
function WhenLoaded({ plain, children }: { plain: ReactNode; children: ReactNode }) {
  return (
    <ErrorBoundary fallbackRender={() => plain}>
      <Suspense fallback={plain}>{children}</Suspense>
    </ErrorBoundary>
  );
}
