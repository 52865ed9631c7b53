import { memo, type ReactNode, useId, useMemo } from "react";
import { ErrorBoundary } from "react-error-boundary";
import type { Span } from "../lib/code-points";
import { useBlocks } from "./blocks";
import { CodeBlock } from "./elements";
import { divide } from "./limits";
import { render } from "./render";
import "./markdown.css";

const UNBROKEN = /.{1,1000}/gsu;

interface Props {
  text: string;
  streaming?: boolean;
  /** Whether the text broke off, or is still to go on, so that its end may leave markup open. */
  unfinished?: boolean;
  /** A span of `text` to highlight, in UTF-16 units. */
  cited?: Span;
}

export const Markdown = memo(function Markdown(props: Props) {
  const { text, streaming = false, unfinished = false, cited } = props;
  const parts = useMemo(() => divide(text), [text]).map((part, index, { length }) => {
    const last = index === length - 1;
    const within = spanWithin(cited, part.start, part.text);
    if (part.kind === "code") {
      return (
        <CodeBlock key={part.start} language={part.language} source={part.code} cited={!!within} />
      );
    }
    if (part.kind === "plain") return <Plain key={part.start} text={part.text} cited={within} />;
    return (
      <Blocks
        key={part.start}
        text={part.text}
        streaming={last && streaming}
        unfinished={last && (streaming || unfinished)}
        cited={within}
      />
    );
  });

  return (
    <div className="prose" dir="auto" data-streaming={streaming || undefined}>
      <ErrorBoundary fallback={<p className="verbatim">{text}</p>} resetKeys={[streaming]}>
        {parts}
      </ErrorBoundary>
    </div>
  );
});

const Blocks = memo(function Blocks({ text, streaming = false, unfinished, cited }: Props) {
  let end = 0;
  return useBlocks(text, streaming).map((block) => {
    const start = end;
    end += block.length;
    return (
      <Block
        key={start}
        text={block}
        unfinished={unfinished && end === text.length}
        cited={spanWithin(cited, start, block)}
      />
    );
  });
});

const Block = memo(function Block({ text, unfinished, cited }: Omit<Props, "streaming">) {
  const footnotePrefix = useId();
  return render(text, { footnotePrefix, unfinished, cited });
});

function Plain({ text, cited }: Pick<Props, "text" | "cited">) {
  const shown = text.trimEnd();
  if (!shown) return null;
  const { start, end } = cited ?? { start: 0, end: 0 };
  return (
    <>
      <p className="hint plain-notice">This part is too long or too dense to format.</p>
      <p className="verbatim">
        {breakable(shown.slice(0, start))}
        {cited && <mark data-cited="">{breakable(shown.slice(start, end))}</mark>}
        {breakable(shown.slice(end))}
      </p>
    </>
  );
}

/** A browser takes quadratic time to wrap text that has no place to break, such as a run of `[`. */
function breakable(text: string): ReactNode[] {
  const pieces = [...text.matchAll(UNBROKEN)];
  return pieces.flatMap(({ 0: piece, index }) => (index ? [<wbr key={index} />, piece] : [piece]));
}

/** `span` as offsets into a piece of the text that begins at `start`, if it touches the piece. */
function spanWithin(span: Span | undefined, start: number, piece: string): Span | undefined {
  if (!span || span.end <= start || span.start >= start + piece.length) return undefined;
  return { start: Math.max(0, span.start - start), end: span.end - start };
}
