import { ArrowDown, CornerUpLeft, LoaderCircle, X } from "lucide-react";
import { lazy, type MouseEvent, useEffect, useRef } from "react";
import type { Compaction, Decision, Model, Run } from "../api/types";
import { CitationPreview } from "../citations/preview";
import { clearSpotlight, jumpBack, useSpotlight } from "../citations/spotlight";
import { Boundary } from "../context/boundary";
import { AskAgain } from "../result/result";
import { isChange, isDirect } from "../runs/leading";
import { isActive } from "../runs/progress";
import type { Earlier } from "../runs/use-earlier";
import { OnDemand } from "../ui/on-demand";
import { EarlierRuns, Seeking } from "./earlier-runs";
import { KeepPlace } from "./keep-place";
import { RunView } from "./run-view";
import { useShedLayout } from "./shed-layout";
import { useLiveEdge } from "./use-live-edge";
import "./thread.css";

const Arrival = lazy(() => import("./arrival"));

interface Props {
  runs: Run[];
  /** The runs before `runs`, if the chat has any that are not loaded yet. */
  earlier?: Earlier;
  models: Model[] | undefined;
  decisions?: Decision[];
  compaction?: Compaction | null;
  compacting?: boolean;
  /** Whether the reader may steer, decide, see prompts and fetch audit bundles. */
  owned?: boolean;
  reconnecting?: boolean;
  /** Offered under the last run, if that ended with no result. */
  onAskAgain?(run: Run): void;
  /** Someone who has not seen the chat before begins at its first run. */
  opensAt?: "first" | "last";
  /** Where a search found its words: a turn's ID, or a run's for its result. */
  found?: string | null;
}

export function Thread(props: Props) {
  const { runs, earlier, models, compaction, compacting, owned, reconnecting } = props;
  const live = runs.some(isActive);
  const waiting = runs.some(({ status }) => status === "waiting");
  const active = runs.filter(isActive);
  const followed = active.some(isDirect) ? "answer" : active.some(isChange) ? "change" : "debate";
  const invitation = waiting ? "The council waits for you" : `Follow the ${followed}`;
  const { scrollRef, contentRef, atEdge, edge } = useLiveEdge(runs.at(-1), props.opensAt ?? "last");
  useShedLayout(contentRef, live);
  const frame = useRef<HTMLDivElement>(null);
  const wayBack = useSpotlight(({ trail }) => trail.at(-1));
  useEffect(() => clearSpotlight, []);

  // What the reader opens must stay where it is, however much it grows.
  function holdStill({ target }: MouseEvent) {
    if (target instanceof Element && target.closest("[aria-expanded]")) edge.current?.letGo();
  }

  return (
    <div className="thread" ref={frame}>
      <div className="thread-scroller" ref={scrollRef} onClickCapture={holdStill}>
        <KeepPlace firstRunId={runs[0]?.id} content={contentRef} edge={edge}>
          {earlier && <EarlierRuns {...earlier} scroller={scrollRef} />}
        </KeepPlace>
        <div className="thread-runs" ref={contentRef}>
          {runs.map((run, index) => (
            <AskAgain key={run.id} value={run === runs.at(-1) ? props.onAskAgain : undefined}>
              <RunView
                run={run}
                models={models}
                decisions={props.decisions}
                owned={owned}
                compacting={compacting && isActive(run)}
                readingBack={!atEdge && isActive(run)}
              />
              {compaction?.runs === (earlier?.runs ?? 0) + index + 1 && (
                <Boundary compaction={compaction} models={models} />
              )}
            </AskAgain>
          ))}
        </div>
      </div>
      <div className="thread-pills">
        {reconnecting && (
          <p className="pill" role="status">
            <LoaderCircle className="spin" /> Reconnecting. The council keeps{" "}
            {waiting ? "waiting" : "working"}.
          </p>
        )}
        {earlier?.seeking && <Seeking {...earlier} />}
        {wayBack && <WayBack to={wayBack.from} />}
        {!wayBack && !atEdge && (
          <button
            type="button"
            className={live ? "pill" : "pill compact"}
            title="Jump to the latest"
            onClick={() => edge.current?.follow()}
          >
            <ArrowDown /> {live ? invitation : <span className="sr-only">Jump to the latest</span>}
          </button>
        )}
      </div>
      <OnDemand>{props.found && <Arrival found={props.found} runs={runs} edge={edge} />}</OnDemand>
      <CitationPreview container={frame} />
    </div>
  );
}

function WayBack({ to }: { to: string }) {
  useEffect(() => {
    function onKeyDown({ key, target }: KeyboardEvent) {
      const busy = target instanceof Element && target.closest("[role=dialog], textarea");
      if (key === "Escape" && !busy) jumpBack();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <div className="pill way-back">
      <button type="button" aria-keyshortcuts="Escape" onClick={jumpBack}>
        <CornerUpLeft /> Back to the {to} <kbd>Esc</kbd>
      </button>
      <button type="button" aria-label="Stay here" title="Stay here" onClick={clearSpotlight}>
        <X />
      </button>
    </div>
  );
}
