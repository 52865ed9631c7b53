// Where things go, in pixels. Every row is as tall as the next, so only the width is measured.
import type { Graph, LinkKind, MapLink, MapNode } from "./graph";

/** From left to right on an edge, and from back to front. */
const KINDS: LinkKind[] = ["extend", "challenge", "agree", "moved"];
/** Nodes narrower than this use smaller text. */
const COMPACT_WIDTH = 104;
const PORT_SPACING = 36;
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
  /** The strip at the left that names the rows. */
  margin: number;
  gap: number;
  height: number;
  boxAt(column: number, row: number): Box;
  routes: Route[];
}

export function layOut(graph: Graph, seats: number, width: number): Layout {
  const [margin, gap] = width < 480 ? [20, 8] : [28, 16];
  const nodeWidth = (width - margin - gap * (seats - 1)) / seats;
  const compact = nodeWidth < COMPACT_WIDTH;
  const nodeHeight = compact ? 78 : nodeWidth < 180 ? 124 : 104;
  const band = graph.links.length === 0 ? gap : compact ? 64 : 96;

  const boxAt = (column: number, row: number): Box => ({
    left: margin + column * (nodeWidth + gap),
    top: row * (nodeHeight + band),
    width: nodeWidth,
    height: nodeHeight,
  });
  const boxOf = (node: MapNode) => boxAt(node.column, node.row);

  function port(node: MapNode, place: number, places: number): number {
    const spacing = Math.min(PORT_SPACING, (nodeWidth - 8) / places);
    return boxOf(node).left + nodeWidth / 2 + (place - (places - 1) / 2) * spacing;
  }

  /** Links leave a turn in the order of their far ends, so that they do not cross there. */
  function startOf(link: MapLink): Spot {
    const sharing = graph.links
      .filter(({ from }) => from === link.from)
      .sort((a, b) => a.to.column - b.to.column);
    return { x: port(link.from, sharing.indexOf(link), sharing.length), y: boxOf(link.from).top };
  }

  /** Links of one kind share an end point, since a turn's edge may not have room for them all. */
  function endOf({ to, kind }: MapLink): Spot {
    const kinds = KINDS.filter((each) =>
      graph.links.some((link) => link.to === to && link.kind === each),
    );
    return { x: port(to, kinds.indexOf(kind), kinds.length), y: boxOf(to).top + nodeHeight };
  }

  const routes = graph.links.map((link): Route => {
    const [start, end] = [startOf(link), endOf(link)];
    const below = { x: end.x, y: end.y + STUB };
    const above = { x: start.x, y: start.y - STUB / 2 };
    let middle = curve(below, above);
    if (link.from.row - link.to.row > 1) {
      // A link that skips a row runs between the columns. Behind a node, it would seem to end there.
      const toTheRight = link.from.column > link.to.column || link.to.column === 0;
      const gutter = margin + (link.to.column + (toTheRight ? 1 : 0)) * (nodeWidth + gap) - gap;
      const x = gutter + (gap * (KINDS.indexOf(link.kind) + 1)) / (KINDS.length + 1);
      const exit = { x, y: start.y - band };
      middle = `${curve(below, { x, y: end.y + band })} V${exit.y} ${curve(exit, above)}`;
    }
    // Drawn from the shared end, so that dashes which overlap there stay dashes.
    return { link, start, end, path: `M${end.x} ${end.y} V${below.y} ${middle} V${start.y}` };
  });
  routes.sort((a, b) => KINDS.indexOf(a.link.kind) - KINDS.indexOf(b.link.kind));

  const height = graph.rows.length * (nodeHeight + band) - band;
  return { compact, margin, gap, height, boxAt, routes };
}

/** A curve that is vertical at both ends. */
function curve(from: Spot, to: Spot): string {
  const y = (from.y + to.y) / 2;
  return `C${from.x} ${y} ${to.x} ${y} ${to.x} ${to.y}`;
}
