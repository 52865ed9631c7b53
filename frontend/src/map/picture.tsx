import {
  type CSSProperties,
  type KeyboardEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { BriefItem } from "../api/types";
import { useRecord } from "../citations/record";
import { SeatName } from "../seats/seat-badge";
import { aroundClaim, aroundTurn, type Graph, type MapNode } from "./graph";
import { layOut } from "./layout";
import { Links } from "./links";
import { Node } from "./node";

/** A node's padding and its row of flags, and a line of its words, as node.css sets them. */
const NODE_CHROME = 36;
const LINE_HEIGHT = 20;

interface Props {
  graph: Graph;
  claim: BriefItem | undefined;
  selected: MapNode | undefined;
  onSelect(turnId: string | undefined): void;
}

export function Picture({ graph, claim, selected, onSelect }: Props) {
  const { seats } = useRecord();
  const [frame, width] = useWidth();
  const layout = useMemo(() => layOut(graph, seats.length, width), [graph, seats, width]);
  const [hovered, setHovered] = useState<string>();
  const [focused, setFocused] = useState<string>();

  // While a claim is shown, hovering does not change what stands out.
  const inspected = selected?.turn.id ?? (claim || graph.links.length === 0 ? undefined : hovered);
  const emphasis = inspected ? aroundTurn(graph, inspected) : claim && aroundClaim(graph, claim);
  const tabStop = focused ?? claim?.citations[0]?.turn_id ?? graph.nodes[0]?.turn.id;
  const lines = Math.floor((layout.boxAt(0, 0).height - NODE_CHROME) / LINE_HEIGHT);

  function onKeyDown(event: KeyboardEvent) {
    const from = event.target instanceof Element && event.target.closest("[data-node]");
    const at = graph.nodes.find(({ turn }) => from && turn.id === from.getAttribute("data-node"));
    if (!at || !event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour(graph, at, event.key)?.turn.id;
    if (!next) return;
    frame.current?.querySelector<HTMLElement>(`[data-node="${next}"] button`)?.focus();
    if (selected) onSelect(next);
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: it is a picture, and no part of a form
    <div
      ref={frame}
      className="map-picture"
      role="group"
      aria-label="Seats by rounds. The arrow keys move between turns."
      data-compact={layout.compact || undefined}
      style={{ "--lines": lines } as CSSProperties}
      onKeyDown={onKeyDown}
    >
      <div className="map-seats" style={{ paddingLeft: layout.margin, gap: layout.gap }}>
        {seats.map((seat) => (
          <SeatName key={seat.label} seat={seat} />
        ))}
      </div>
      <div className="map-canvas" style={{ height: layout.height }}>
        {graph.rows.map((stage, row) => {
          const { top, height } = layout.boxAt(0, row);
          return (
            <span key={stage.key} className="map-round" style={{ top, height }} aria-hidden="true">
              {stage.label}
            </span>
          );
        })}
        <Links routes={layout.routes} emphasis={emphasis} />
        {graph.nodes.map((node) => {
          const { id } = node.turn;
          const seat = seats[node.column];
          return (
            seat && (
              <Node
                key={id}
                node={node}
                seat={seat}
                box={layout.boxAt(node.column, node.row)}
                citedId={claim?.citations.find(({ turn_id }) => turn_id === id)?.passage_id}
                faded={emphasis !== undefined && !emphasis.turnIds.has(id)}
                selected={node === selected}
                tabbable={id === tabStop}
                onSelect={() => onSelect(node === selected ? undefined : id)}
                onFocus={() => setFocused(id)}
                onHover={(over) => setHovered(over ? id : undefined)}
              />
            )
          );
        })}
      </div>
    </div>
  );
}

/** Left and right go in reading order, so that every turn is reached where seats were lost. */
function neighbour({ nodes }: Graph, at: MapNode, key: string): MapNode | undefined {
  const upright = key === "ArrowUp" || key === "ArrowDown";
  const line = upright ? nodes.filter(({ column }) => column === at.column) : nodes;
  return line[line.indexOf(at) + (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1)];
}

function useWidth() {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [frame, width] as const;
}
