import { Code } from "lucide-react";
import { use } from "react";
import { CitationsJump } from "../citations/citation-button";
import { previews } from "../citations/leads-to";
import { hidePreview } from "../citations/preview-state";
import type { SourceQuote } from "../sources/references";
import { OpenCode } from "./code-viewer";
import { placeOf } from "./ranges";

interface Props {
  quote: SourceQuote;
  /** The ID as it was written. Without one, the button shows the path and the lines. */
  written?: string;
}

/** Previews lines of the project, and opens them in their file. */
export function CodeButton({ quote, written }: Props) {
  const open = use(OpenCode);
  const place = placeOf(quote);
  const chip = {
    className: written ? "source-chip" : "source-chip location",
    children: (
      <>
        <Code /> <bdi>{written ?? place}</bdi>
      </>
    ),
  };
  if (!use(CitationsJump)) return <span {...chip} />;
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      aria-label={written && `Source ${written}: ${place}`}
      {...chip}
      {...previews(quote)}
      onClick={({ currentTarget }) => {
        // Safari gives a clicked button no focus, and the dialog returns to what had it.
        currentTarget.focus();
        hidePreview();
        open(quote);
      }}
    />
  );
}
