import { ChevronRight } from "lucide-react";
import { createContext, lazy } from "react";
import type { BriefItem, Mode, Turn } from "../api/types";
import { useSources } from "../citations/sources";
import { count } from "../lib/format";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";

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
  const { finishedTurns } = useSources();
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
          {mode === "auditable" && <span className="hint truncate">{tally(finishedTurns)}</span>}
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

function tally(turns: Turn[]): string {
  const critiques = turns.flatMap((turn) => (turn.status === "completed" && turn.critique) || []);
  const points = critiques.flatMap((critique) => critique.points);
  const challenges = points.filter(({ stance }) => stance === "challenge").length;
  const moves = critiques.filter(({ moved_by }) => moved_by.length > 0).length;
  return `${count(challenges, "challenge")} · ${count(moves, "change")} of mind`;
}
