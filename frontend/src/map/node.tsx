import { Quote, RefreshCw } from "lucide-react";
import { useMemo } from "react";
import { spanOf } from "../citations/sources";
import { excerpt } from "../markdown/excerpt";
import { describeSeat, type SeatLook } from "../seats/seat-badge";
import type { MapNode } from "./graph";
import type { Box } from "./layout";
import { plainText } from "./plain-text";
import { STATES, wordsFor } from "./states";
import { TurnLink } from "./turn-link";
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
  const { turn, stage, movedBy } = node;
  const Icon = STATES[turn.status]?.Icon;
  const quote = useMemo(() => {
    const span = spanOf(turn, citedId);
    return span && plainText(excerpt(turn.text, span, turn.cut_off));
  }, [turn, citedId]);
  const words = quote || wordsFor(node);
  const moved = movedBy.length > 0 && `Changed its mind after ${movedBy.join(", ")}`;
  const name = [`${describeSeat(seat)}, ${stage.title}`, citedId && "Cited", moved, words];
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
                <span className="map-node-moved-lead">Moved by </span>
                {movedBy.join(", ")}
              </span>
            </span>
          )}
        </span>
      </button>
      <TurnLink id={citedId ?? turn.id} tabIndex={tabIndex} />
    </div>
  );
}
