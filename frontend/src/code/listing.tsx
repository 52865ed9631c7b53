import type { CSSProperties } from "react";
import type { ColouredLine } from "./tokens";
import "./listing.css";

interface Props {
  lines: ColouredLine[];
  /** The numbers of the lines that stand out from the rest. */
  marked?: ReadonlySet<number>;
  /** Whether these are lines that the diff removes. */
  removed?: boolean;
}

/** Numbered lines of one file. A rule stands where some are skipped. */
export function Listing({ lines, marked, removed }: Props) {
  const digits = `${lines.at(-1)?.number ?? 0}`.length;
  return (
    <div
      className="listing"
      dir="ltr"
      translate="no"
      data-removed={removed || undefined}
      style={{ "--digits": digits } as CSSProperties}
    >
      {lines.map(({ number, tokens }, index) => (
        <div
          key={number}
          className="listing-line"
          data-marked={marked?.has(number) || undefined}
          data-after-gap={(index > 0 && lines[index - 1]?.number !== number - 1) || undefined}
        >
          <span className="listing-number">
            {marked?.has(number) && <span className="sr-only">Cited: </span>}
            {number}
          </span>
          <code>
            {tokens.map(({ text, className }, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a line never changes
              <span key={at} className={className}>
                {text}
              </span>
            ))}
          </code>
        </div>
      ))}
    </div>
  );
}
