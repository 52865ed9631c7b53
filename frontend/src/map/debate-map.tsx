import { X } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import type { BriefItem, Mode } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { Markdown } from "../markdown/markdown";
import { SeatMarks } from "../result/seat-marks";
import { caveatOf, hasStanding } from "../result/standing";
import { Segmented } from "../ui/segmented";
import { graphOf } from "./graph";
import { Legend } from "./links";
import type { MapRequest } from "./map-section";
import { Outline, TurnInWords } from "./outline";
import { Picture } from "./picture";
import "./debate-map.css";

const VIEWS = [
  { value: "picture", content: "Picture" },
  { value: "text", content: "Text" },
] as const;

type View = (typeof VIEWS)[number]["value"];

const CAPTIONS: Record<Mode, string> = {
  auditable:
    "An answer shows its opening sentence, and a critique the position that it stated. Links are the seats' own statements.",
  regular:
    "Each turn shows its opening sentence. There are no links, because a Regular debate is free text and a stance is never guessed from its words. In Auditable mode, seats state what they agree with and challenge.",
};

const OF_A_LEAD = "The lead agrees with what it took, and challenges what it refused.";
const BY_STANDING =
  "A seat changed its mind only if its answer changed in the tally, or it gave up a claim.";
const BY_OWN_WORD = "So are changes of mind.";

interface Props {
  mode: Mode;
  request: MapRequest;
  onClear(): void;
}

export default function DebateMap({ mode, request, onClear }: Props) {
  const { seats, led, stages, finishedTurns, brief } = useRecord();
  const graph = useMemo(
    () =>
      graphOf(
        finishedTurns,
        seats.map(({ label }) => label),
        stages,
        brief,
      ),
    [finishedTurns, seats, stages, brief],
  );
  const frame = useRef<HTMLElement>(null);
  const [view, setView] = useState<View>("picture");
  const [selectedId, setSelectedId] = useState<string>();
  const selected = graph.nodes.find(({ turn }) => turn.id === selectedId);
  const { claim } = request;
  const cited = claim?.citations.map(({ passage_id }) => passage_id) ?? [];

  useEffect(() => {
    if (!request.claim) return;
    setSelectedId(undefined);
    frame.current?.scrollIntoView({ block: "start" });
    frame.current?.focus({ preventScroll: true });
  }, [request]);

  const nodeButton = (id: string | undefined) =>
    frame.current?.querySelector<HTMLElement>(`[data-node="${id}"] button`);

  function select(id: string | undefined) {
    setSelectedId(id);
    nodeButton(id)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <figure ref={frame} className="debate-map" aria-label="Debate map" tabIndex={-1}>
      {claim && (
        <ClaimOnShow
          claim={claim}
          onClear={() => {
            frame.current?.focus({ preventScroll: true });
            onClear();
          }}
        />
      )}
      <div className="map-bar">
        {view === "picture" && graph.links.length > 0 && <Legend />}
        <Segmented<View> label="Show the map as" options={VIEWS} value={view} onChange={setView} />
      </div>
      {view === "text" ? (
        <Outline graph={graph} cited={cited} />
      ) : (
        <Picture graph={graph} claim={claim} selected={selected} onSelect={select} />
      )}
      {view === "picture" && selected && (
        <div className="map-details">
          <TurnInWords graph={graph} node={selected} cited={cited} />
          <button
            type="button"
            className="icon-button small"
            aria-label="Close the details"
            onClick={() => {
              nodeButton(selectedId)?.focus({ preventScroll: true });
              setSelectedId(undefined);
            }}
          >
            <X />
          </button>
        </div>
      )}
      <figcaption className="hint">
        {view === "picture" && "Select a turn for its details. "}
        {CAPTIONS[mode]} {led && mode === "auditable" && `${OF_A_LEAD} `}
        {brief && (hasStanding(brief) ? BY_STANDING : BY_OWN_WORD)}
      </figcaption>
    </figure>
  );
}

function ClaimOnShow({ claim, onClear }: { claim: BriefItem; onClear(): void }) {
  const caveat = caveatOf(claim);
  return (
    <div className="map-claim">
      <div className="claim">
        <p className="eyebrow">Where this claim comes from</p>
        <Markdown text={claim.text} />{" "}
        <span className="claim-citations">
          {claim.citations.map(({ passage_id, cited_as }) => (
            <CitationButton key={`${passage_id} ${cited_as}`} passageId={passage_id} from="map" />
          ))}
        </span>
        {claim.standing.length > 0 && (
          <p>
            <SeatMarks item={claim} />
          </p>
        )}
        {caveat && <p className="hint caution">{caveat}</p>}
      </div>
      <button
        type="button"
        className="icon-button small"
        aria-label="Show the whole debate"
        title="Show the whole debate"
        onClick={onClear}
      >
        <X />
      </button>
    </div>
  );
}
