import { UnfoldVertical } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Run } from "../api/types";
import { count, formatNumber } from "../lib/format";
import { numberOf, type SourceQuote } from "../sources/references";
import { CopyButton } from "../ui/copy-button";
import { ErrorCallout } from "../ui/error-callout";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { CitedCode } from "./cited-code";
import { Listing } from "./listing";
import { blocksOf, describeRanges, pathOf, placeOf, widen } from "./ranges";
import { type SnapshotFile, useFileLines } from "./use-file";
import "./code-dialog.css";

/** The lines around the cited ones: at first, and after each request for more. */
const CONTEXT = [8, 40, 200, 1000];

interface Props {
  run: Run;
  owned: boolean;
  quote: SourceQuote;
  onClose(): void;
}

export default function CodeDialog({ run, owned, quote, onClose }: Props) {
  const { source, passages } = quote;
  const path = pathOf(source);
  const cited = describeRanges(blocksOf(passages));
  // Lines of an earlier snapshot have no `path`. Those of a change may be a revision's, which its
  // snapshot does not have.
  const snapshot = owned && source.path && !source.removed && !run.change ? run.project : null;
  return (
    <Modal title={path} variant="dialog wide code" onClose={onClose}>
      <div className="code-facts">
        <p className="hint">
          {source.removed
            ? `The diff removes ${cited}, as numbered in the file before it.`
            : `Cited: ${cited}.`}{" "}
          {snapshot && `From snapshot ${snapshot.sha256.slice(0, 10)}.`}
          {!owned && !source.withheld && "Only the cited lines are shared."}
        </p>
        <CopyButton label="Copy the location" text={() => placeOf(quote)} />
      </div>
      {snapshot ? (
        <InContext file={{ chatId: run.chat_id, sha256: snapshot.sha256, path }} quote={quote} />
      ) : (
        <Alone quote={quote} />
      )}
    </Modal>
  );
}

function Alone({ quote }: { quote: SourceQuote }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className="code-scroller" aria-label="Code" tabIndex={0}>
      <CitedCode {...quote} />
    </section>
  );
}

function InContext({ file, quote }: { file: SnapshotFile; quote: SourceQuote }) {
  const [step, setStep] = useState(0);
  const ranges = widen(blocksOf(quote.passages), CONTEXT[step] ?? 0);
  const { data, error, isPlaceholderData } = useFileLines(file, ranges);
  const scroller = useRef<HTMLElement>(null);

  useEffect(() => {
    if (data) scroller.current?.querySelector("[data-marked]")?.scrollIntoView({ block: "center" });
  }, [data]);

  if (error) {
    return (
      <>
        <ErrorCallout error={error} />
        <Alone quote={quote} />
      </>
    );
  }
  if (!data) return <Loading label="Loading the code" />;
  const whole = data.lines.length === data.total;
  const spent = whole || isPlaceholderData || step === CONTEXT.length - 1;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section ref={scroller} className="code-scroller" aria-label="Code" tabIndex={0}>
        <Listing
          lines={data.lines}
          marked={new Set(quote.passages.map(({ id }) => numberOf(id)))}
        />
      </section>
      <div className="code-facts">
        <p className="hint" role="status">
          {whole
            ? "The whole file"
            : `${formatNumber(data.lines.length)} of ${count(data.total, "line")}`}
        </p>
        <button
          type="button"
          className="button"
          aria-disabled={spent}
          onClick={() => spent || setStep(step + 1)}
        >
          <UnfoldVertical /> More context
        </button>
      </div>
    </>
  );
}
