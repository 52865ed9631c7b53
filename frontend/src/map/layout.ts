// Where things go, in pixels. Every row is as tall as the next, so only the width is measured.
import type { Graph, MapLink, MapNode } from "./graph";

/** A narrower node has no room for words. */
const WORDS_WIDTH = 96;
const PORT_SPACING = 20;
/** Room for the mark at a link's end, between the node and the curve. */
const STUB = 12;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Spot {
  x: number;
  y: number;
}

export interface Route {
  link: MapLink;
  path: string;
  /** On the top edge of the later turn. */
  start: Spot;
  /** On the bottom edge of the earlier one. */
  end: Spot;
}

export interface Layout {
  compact: boolean;
  /** The strip at the left that names the rounds. */
  margin: number;
  gap: number;
  height: number;
  boxAt(column: number, round: number): Box;
  routes: Route[];
}

export function layOut(graph: Graph, seats: number, width: number): Layout {
  const [margin, gap] = width < 480 ? [20, 8] : [28, 16];
  const nodeWidth = (width - margin - gap * (seats - 1)) / seats;
  const compact = nodeWidth < WORDS_WIDTH;
  const nodeHeight = compact ? 60 : nodeWidth < 180 ? 124 : 104;
  const band = graph.links.length === 0 ? gap : compact ? 64 : 84;

  const boxAt = (column: number, round: number): Box => ({
    left: margin + column * (nodeWidth + gap),
    top: graph.rounds.indexOf(round) * (nodeHeight + band),
    width: nodeWidth,
    height: nodeHeight,
  });
  const boxOf = (node: MapNode) => boxAt(node.column, node.turn.round);

  /** Links share an edge in the order of their far ends, so that they do not cross there. */
  function port(link: MapLink, near: "from" | "to", far: "from" | "to"): number {
    const sharing = graph.links
      .filter((each) => each[near] === link[near])
      .sort((a, b) => a[far].column - b[far].column);
    const spacing = Math.min(PORT_SPACING, (nodeWidth - 8) / sharing.length);
    const offset = sharing.indexOf(link) - (sharing.length - 1) / 2;
    return boxOf(link[near]).left + nodeWidth / 2 + offset * spacing;
  }

  const routes = graph.links.map((link, index): Route => {
    const start = { x: port(link, "from", "to"), y: boxOf(link.from).top };
    const end = { x: port(link, "to", "from"), y: boxOf(link.to).top + nodeHeight };
    const [first, last] = [
      { x: start.x, y: start.y - STUB / 2 },
      { x: end.x, y: end.y + STUB },
    ];
    let middle = curve(first, last);
    if (link.from.turn.round - link.to.turn.round > 1) {
      // Behind the rounds between, it would seem to end at a turn that it only passes.
      const toTheRight = link.from.column > link.to.column || link.to.column === 0;
      const lane = margin + (link.to.column + (toTheRight ? 1 : 0)) * (nodeWidth + gap) - gap / 2;
      const x = lane + (((index % 3) - 1) * gap) / 4;
      const exit = { x, y: end.y + band };
      middle = `${curve(first, { x, y: start.y - band })} V${exit.y} ${curve(exit, last)}`;
    }
    return { link, start, end, path: `M${start.x} ${start.y} V${first.y} ${middle} V${end.y}` };
  });

  const height = graph.rounds.length * (nodeHeight + band) - band;
  return { compact, margin, gap, height, boxAt, routes };
}

/** Leaves and arrives upright. */
function curve(from: Spot, to: Spot): string {
  const y = (from.y + to.y) / 2;
  return `C${from.x} ${y} ${to.x} ${y} ${to.x} ${to.y}`;
}
