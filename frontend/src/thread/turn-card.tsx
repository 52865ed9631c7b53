import { Check, CircleStop, Hand, Maximize2, Minimize2, Scissors, VolumeOff } from "lucide-react";
import { createContext, lazy, memo, use, useEffect, useMemo, useRef } from "react";
import type { Turn } from "../api/types";
import { TraceButton } from "../audit/owner-tools";
import { spanOf } from "../citations/record";
import { bringIntoView, useJumpInto } from "../citations/spotlight";
import { formatList } from "../lib/format";
import { Markdown } from "../markdown/markdown";
import { verdictOf } from "../runs/leading";
import { brokeOff } from "../runs/progress";
import { TurnLinks } from "../search/links";
import { describeSeat, type SeatLook, SeatName } from "../seats/seat-badge";
import { TurnCiting } from "../sources/citing";
import { Callout } from "../ui/callout";
import { CopyButton } from "../ui/copy-button";
import { Disclosure } from "../ui/disclosure";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { Adjustments } from "./adjustments";
import { AgentLine } from "./agent-line";
import { AskSeatButton } from "./ask-seat-button";
import { critiqueOf } from "./critique-draft";
import { CritiqueView } from "./critique-view";
import { Usage } from "./usage";
import "./turn-card.css";

const Searches = lazy(() => import("../search/searches"));
const UnsourcedLinks = lazy(() => import("../search/unsourced-links"));

/** The ID of the turn whose text the conclusion shows, so that it is not on the page twice. */
export const TurnInResult = createContext<string | null>(null);

interface Props {
  turn: Turn;
  seat: SeatLook;
  /** Whether the seat speaks as the lead. */
  leads?: boolean;
  expanded?: boolean;
  /** Left out where there are no columns to expand. */
  onExpand?(seat: string | undefined): void;
}

export const TurnCard = memo(function TurnCard({ turn, seat, leads, expanded, onExpand }: Props) {
  const card = useRef<HTMLElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);
  const jump = useJumpInto([turn.id]);
  const cited = useMemo(() => spanOf(turn, jump?.passageId), [turn, jump]);
  const critique = critiqueOf(turn);
  const streaming = turn.status === "streaming";
  const verdict = verdictOf(turn);

  useEffect(() => {
    if (!jump || jump.landed || !card.current) return;
    jump.landed = true;
    bringIntoView(card.current.querySelector<HTMLElement>("[data-cited]") ?? card.current);
  }, [jump]);

  // The folded column that had the focus has just been replaced by this card.
  useEffect(() => {
    if (expanded && document.activeElement === document.body) {
      toggle.current?.focus({ preventScroll: true });
    }
  }, [expanded]);

  const words = (
    <TurnLinks turn={turn}>
      <TurnCiting turn={turn}>
        {critique ? (
          <CritiqueView critique={critique} turn={turn} citedId={jump?.passageId} />
        ) : (
          turn.text && (
            <Markdown
              text={turn.text}
              streaming={streaming}
              unfinished={brokeOff(turn)}
              cited={cited}
            />
          )
        )}
      </TurnCiting>
    </TurnLinks>
  );

  return (
    <article
      ref={card}
      className="turn"
      data-hue={seat.hue}
      data-turn={turn.id}
      data-place={`turn ${turn.id}`}
      data-status={turn.status}
      data-visited={jump ? "" : undefined}
      aria-label={`${describeSeat(seat)}, turn ${turn.id}`}
      aria-busy={streaming}
    >
      <header className="turn-header">
        <SeatName seat={seat} />
        {leads && <span className="eyebrow turn-lead">Lead</span>}
        {onExpand && (
          <button
            ref={toggle}
            type="button"
            className="icon-button small"
            aria-label={`Expand ${seat.name}, seat ${seat.label}`}
            aria-expanded={expanded}
            title={expanded ? "Show side by side" : "Expand"}
            onClick={() => onExpand(expanded ? undefined : seat.label)}
          >
            {expanded ? <Minimize2 /> : <Maximize2 />}
          </button>
        )}
      </header>
      <div className="turn-body">
        {seat.agent && <AgentLine turn={turn} />}
        {verdict && (
          <p className={turn.objects ? "turn-verdict caution" : "turn-verdict"}>
            {turn.objects ? <Hand /> : <Check />} {verdict}
          </p>
        )}
        {turn.reasoning && (
          <Disclosure summary={streaming && !turn.text ? "Thinking…" : "Reasoning"}>
            <p className="reasoning verbatim">{turn.reasoning.trim()}</p>
          </Disclosure>
        )}
        {turn.searches.length > 0 && (
          <OnDemand>
            <Searches turn={turn} />
          </OnDemand>
        )}
        {streaming && !turn.text && (
          <Placeholder>
            {turn.reasoning || turn.searches.length > 0
              ? undefined
              : "Waiting for the first words…"}
          </Placeholder>
        )}
        {turn.id === use(TurnInResult) ? (
          <Disclosure summary="Its text is the conclusion, below">{words}</Disclosure>
        ) : (
          words
        )}
        {turn.unsourced_links.length > 0 && (
          <OnDemand>
            <UnsourcedLinks turn={turn} />
          </OnDemand>
        )}
        <UnknownSources ids={turn.unknown_sources} />
        <Ending turn={turn} />
        <Adjustments adjustments={turn.adjustments} />
      </div>
      <footer className="turn-footer">
        <span>{turn.id}</span>
        <AskSeatButton turn={turn} />
        <TraceButton turnId={turn.id} />
        {turn.text && <CopyButton label={`Copy turn ${turn.id}`} text={() => turn.text} />}
      </footer>
      <Usage turn={turn} />
    </article>
  );
});

/** Also the IDs that are not marked in the text, such as those in a part too dense to format. */
function UnknownSources({ ids }: { ids: string[] }) {
  if (ids.length === 0) return null;
  return (
    <p className="hint caution verbatim">It cites {formatList(ids)}, which it was never shown.</p>
  );
}

function Ending({ turn }: { turn: Turn }) {
  if (turn.status === "failed") {
    return (
      <Callout tone="danger" title={turn.error?.message ?? "This seat failed."}>
        {turn.error?.remedy}
      </Callout>
    );
  }
  if (turn.status === "refrained") {
    if (verdictOf(turn)) return !turn.objects && <p className="hint">It had nothing to add.</p>;
    return (
      <Callout icon={VolumeOff} title="Refrained">
        It had nothing to add.
      </Callout>
    );
  }
  if (turn.status === "stopped") {
    const title = turn.text ? "Stopped before it finished." : "Stopped before it replied.";
    return <Callout icon={CircleStop} title={title} />;
  }
  return (
    turn.cut_off && (
      <Callout tone="warning" icon={Scissors} title="Cut off">
        The reply reached its length limit.
      </Callout>
    )
  );
}
