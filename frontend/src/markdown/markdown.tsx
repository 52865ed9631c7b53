import { memo, useId } from "react";
import { ErrorBoundary } from "react-error-boundary";
import ReactMarkdown from "react-markdown";
import remend from "remend";
import type { Span } from "../lib/code-points";
import { useBlocks } from "./blocks";
import { ELEMENTS } from "./elements";
import { markSpan } from "./mark-span";
import { SYNTAX } from "./syntax";
import "./markdown.css";

// Left on, `htmlTags` would hide everything after the "<" of "a<b".
const MENDING = { linkMode: "text-only", htmlTags: false } as const;

interface Props {
  text: string;
  streaming?: boolean;
  /** A span of `text` to highlight, in UTF-16 units. */
  cited?: Span;
}

export const Markdown = memo(function Markdown({ text, streaming = false, cited }: Props) {
  let end = 0;
  const blocks = useBlocks(text, streaming).map((block) => {
    const start = end;
    end += block.length;
    const touched = cited && cited.start < end && cited.end > start;
    return (
      <Block
        key={start}
        text={streaming && end === text.length ? remend(block, MENDING) : block}
        cited={touched ? { start: cited.start - start, end: cited.end - start } : undefined}
      />
    );
  });

  return (
    <div className="prose" dir="auto" data-streaming={streaming || undefined}>
      <ErrorBoundary fallback={<p className="verbatim">{text}</p>} resetKeys={[streaming]}>
        {blocks}
      </ErrorBoundary>
    </div>
  );
});

const Block = memo(function Block({ text, cited }: Omit<Props, "streaming">) {
  const footnotePrefix = useId();
  // The parser skips a byte order mark without counting it, which would shift every position.
  const source = text.replace(/^\uFEFF/, " ");
  return (
    <ReactMarkdown
      remarkPlugins={SYNTAX}
      remarkRehypeOptions={{ clobberPrefix: footnotePrefix }}
      rehypePlugins={cited && [[markSpan, { source, span: cited }]]}
      components={ELEMENTS}
    >
      {source}
    </ReactMarkdown>
  );
});
