import { ChevronRight } from "lucide-react";
import { createContext, lazy } from "react";
import type { Brief, BriefItem, Mode, Turn } from "../api/types";
import { useRecord } from "../citations/record";
import { count } from "../lib/format";
import { hasStanding } from "../result/standing";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { changesOf } from "./changes";
import "./map-section.css";

const DebateMap = lazy(() => import("./debate-map"));

/** One opening of the map. Showing the same claim again is a new request. */
export interface MapRequest {
  claim?: BriefItem;
}

export const ShowOnMap = createContext<(request: MapRequest) => void>(() => {});

interface Props {
  mode: Mode;
  /** Undefined while the map is closed. */
  request: MapRequest | undefined;
  onRequest(request: MapRequest | undefined): void;
}

/** The map's heading, which stands after the rounds. The map's code loads when it is opened. */
export function MapSection({ mode, request, onRequest }: Props) {
  const { finishedTurns, brief } = useRecord();
  return (
    <div className="round map-section" data-place="map">
      <h3 className="column round-heading">
        <button
          type="button"
          aria-expanded={request !== undefined}
          onClick={() => onRequest(request ? undefined : {})}
        >
          <ChevronRight className="chevron" />
          Debate map{" "}
          {mode === "auditable" && (
            <span className="hint map-summary">{summaryOf(finishedTurns, brief)}</span>
          )}
        </button>
      </h3>
      {request && (
        <div className="column">
          <OnDemand standIn={<Placeholder />}>
            <DebateMap mode={mode} request={request} onClear={() => onRequest({})} />
          </OnDemand>
        </div>
      )}
    </div>
  );
}

function summaryOf(turns: Turn[], brief: Brief | null): string {
  const critiques = turns.flatMap((turn) => (turn.status === "completed" && turn.critique) || []);
  const points = critiques.flatMap((critique) => critique.points);
  const parts = [count(points.filter(({ stance }) => stance === "challenge").length, "challenge")];
  if (!brief) return parts.join();
  const changes = changesOf(turns, brief).size;
  // Where no model read the answers, "0 changes" would be a guess.
  if (changes > 0 || brief.tally || !hasStanding(brief)) {
    parts.push(`${count(changes, "change")} of mind`);
  }
  if (brief.corrections.length > 0) parts.push(count(brief.corrections.length, "correction"));
  return parts.join(" · ");
}
