import { PencilLine, Quote, RefreshCw } from "lucide-react";
import { useMemo } from "react";
import { quoteOf } from "../citations/quote";
import { TurnLink } from "../citations/turn-link";
import { describeSeat, type SeatLook } from "../seats/seat-badge";
import type { MapNode } from "./graph";
import type { Box } from "./layout";
import { plainText } from "./plain-text";
import { STATES, wordsFor } from "./states";
import "./node.css";

interface Props {
  node: MapNode;
  seat: SeatLook;
  box: Box;
  /** The passage of this turn that the chosen claim cites. It is shown instead of the gist. */
  citedId: string | undefined;
  faded: boolean;
  selected: boolean;
  /** Tab stops at one node, and the arrow keys reach the others. */
  tabbable: boolean;
  onSelect(): void;
  onFocus(): void;
  onHover(over: boolean): void;
}

export function Node({ node, seat, box, citedId, faded, selected, tabbable, ...on }: Props) {
  const { turn, stage, changedMind, movedBy } = node;
  const Icon = STATES[turn.status]?.Icon;
  const quote = useMemo(() => citedId && plainText(quoteOf(turn, citedId)), [turn, citedId]);
  const words = quote || wordsFor(node);
  const cause = movedBy.join(", ");
  const moved = changedMind && `Changed its mind${cause && ` after ${cause}`}`;
  const corrected = node.corrections.length > 0 && "Part of a correction";
  const name = [
    `${describeSeat(seat)}, ${stage.title}`,
    citedId && "Cited",
    moved,
    corrected,
    words,
  ];
  const tabIndex = tabbable ? 0 : -1;

  return (
    <div
      className="map-node"
      style={box}
      data-node={turn.id}
      data-hue={seat.hue}
      data-state={turn.status}
      data-source={citedId ? "" : undefined}
      data-faded={faded || undefined}
      onPointerEnter={({ pointerType }) => pointerType === "mouse" && on.onHover(true)}
      onPointerLeave={() => on.onHover(false)}
    >
      <button
        type="button"
        className="map-node-body"
        aria-label={name.filter(Boolean).join(". ")}
        aria-pressed={selected}
        tabIndex={tabIndex}
        onFocus={on.onFocus}
        onClick={on.onSelect}
      >
        {Icon && <Icon />}
        <span className="map-node-words" dir="auto">
          {words}
        </span>
        <span className="map-node-flags">
          {citedId && <Quote className="map-node-cited" />}
          {moved && (
            <span className="map-node-moved" title={moved}>
              <RefreshCw />{" "}
              <span className="truncate">
                {cause && <span className="map-node-moved-lead">Moved by </span>}
                {cause || "Changed its mind"}
              </span>
            </span>
          )}
          {corrected && (
            <span className="map-node-corrected" title={corrected}>
              <PencilLine /> {!moved && <span className="truncate">Correction</span>}
            </span>
          )}
        </span>
      </button>
      <TurnLink id={citedId ?? turn.id} from="map" tabIndex={tabIndex} />
    </div>
  );
}
