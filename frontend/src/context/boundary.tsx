import { FoldVertical } from "lucide-react";
import { memo } from "react";
import type { Compaction, Model } from "../api/types";
import { formatList } from "../lib/format";
import { Markdown } from "../markdown/markdown";
import { Disclosure } from "../ui/disclosure";
import "./boundary.css";

interface Props {
  compaction: Compaction;
  models: Model[] | undefined;
}

/** Stands below the runs that models now know only by their summary. */
export const Boundary = memo(function Boundary({ compaction, models }: Props) {
  const { runs, summary, files, model } = compaction;
  const writer = models?.find(({ id }) => id === model)?.name ?? model;
  return (
    <section className="boundary" aria-label="Compaction">
      <div className="column">
        <h2>
          <FoldVertical /> Models now read a summary of the {runs === 1 ? "run" : `${runs} runs`}{" "}
          above
        </h2>
        <p className="hint">
          Nothing is deleted, and citations still work.
          {files.length > 0 && ` Models no longer get ${formatList(files)}.`}
        </p>
        <Disclosure summary={`Summary, by ${writer}`}>
          <div className="boundary-summary">
            <Markdown text={summary} />
          </div>
        </Disclosure>
      </div>
    </section>
  );
});
