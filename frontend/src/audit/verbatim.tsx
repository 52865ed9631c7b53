import { countCodePoints } from "../lib/code-points";
import { count } from "../lib/format";
import { CopyButton } from "../ui/copy-button";
import "../ui/exact-text.css";

interface Props {
  title: string;
  text: string;
  heading?: "h3" | "h4";
}

/** Never Markdown: the point is to see the very characters. */
export function Verbatim({ title, text, heading: Heading = "h4" }: Props) {
  return (
    <section className="exact-text" aria-label={title}>
      <div className="exact-text-bar">
        <Heading className="eyebrow">{title}</Heading>
        <span>{count(countCodePoints(text), "character")}</span>
        <CopyButton label={`Copy: ${title}`} text={() => text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre className="verbatim" tabIndex={0}>
        {text}
      </pre>
    </section>
  );
}
