import { ChevronRight } from "lucide-react";
import { lazy, memo, useState } from "react";
import type { CitedSource } from "../api/types";
import { type Jump, useJumpIntoSources } from "../citations/spotlight";
import { count } from "../lib/format";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { KINDS } from "./kinds";

const SourceList = lazy(() => import("./source-list"));

interface Props {
  runId: string;
  /** Left out for anyone but the owner, who alone may open the files. */
  chatId: string | undefined;
  sources: CitedSource[];
  startsOpen: boolean;
}

/** The heading of what a run cites, which stands after its rounds. A citation opens it. */
export const SourcesSection = memo(function SourcesSection(props: Props) {
  const { runId, chatId, sources, startsOpen } = props;
  const [open, setOpen] = useState(startsOpen);
  const jump = useJumpIntoSources(runId);
  const [lastJump, setLastJump] = useState<Jump>();
  if (jump && jump !== lastJump) {
    setLastJump(jump);
    setOpen(true);
  }

  const amounts = Object.entries(KINDS).flatMap(([kind, { noun }]) => {
    const amount = sources.filter((source) => source.kind === kind).length;
    return amount > 0 ? count(amount, noun) : [];
  });
  return (
    <div className="round sources-section" data-place="sources">
      <h3 className="column round-heading">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          Sources <span className="hint truncate">{amounts.join(" · ")} cited</span>
        </button>
      </h3>
      {open && (
        <div className="column">
          <OnDemand standIn={<Placeholder />}>
            <SourceList sources={sources} jump={jump} chatId={chatId} />
          </OnDemand>
        </div>
      )}
    </div>
  );
});
