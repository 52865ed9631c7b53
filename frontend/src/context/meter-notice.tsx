import { FoldVertical } from "lucide-react";
import { formatNumber } from "../lib/format";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { LEVEL_WORDS, type Reading } from "./reading";
import type { Meter } from "./use-meter";

interface Props {
  meter: Meter;
  /** Left out when a forecast would be out of place. */
  reading: Reading | undefined;
}

/** What the ring alone would say too quietly. */
export function MeterNotice({ meter, reading }: Props) {
  const stop = (
    <button type="button" className="button" onClick={meter.stop}>
      Stop compacting
    </button>
  );
  return (
    <>
      {meter.error && <ErrorCallout error={meter.error} />}
      {meter.compacting ? (
        <Callout icon={FoldVertical} role="status" title="Compacting the chat…" action={stop}>
          Older runs are being summarised. A new question waits for that.
        </Callout>
      ) : (
        reading && <Forecast {...reading} />
      )}
    </>
  );
}

function Forecast({ level, context }: Reading) {
  if (level === "compacts-first") {
    return <Callout icon={FoldVertical} role="status" title={LEVEL_WORDS[level]} />;
  }
  if (level !== "overflows") return null;
  const over = context.used_tokens - context.compactable_tokens - context.reject_at;
  return (
    <Callout tone="warning" role="status" title={LEVEL_WORDS[level]}>
      {/* A live region would read out the figure again at each keystroke. */}
      <span aria-live="off">It is about {formatNumber(over)} tokens over.</span> Shorten it or its
      files, or choose fewer rounds or models that read more.
    </Callout>
  );
}
