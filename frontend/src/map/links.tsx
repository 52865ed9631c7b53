import type { Emphasis, LinkKind } from "./graph";
import type { Route, Spot } from "./layout";
import "./links.css";

const LEGEND: Record<LinkKind, string> = {
  agree: "Agrees with",
  challenge: "Challenges",
  extend: "Extends",
  moved: "Changed its mind",
};

/** Each kind has its own stroke and its own mark, so that colour is never the only difference. */
const MARKS: Record<LinkKind, string> = {
  agree: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  challenge: "M-3.5-3.5l7 7m0-7l-7 7",
  extend: "M-3-3h6v6h-6z",
  moved: "M-4.5-4h9l-4.5 8z",
};

export function Links({ routes, emphasis }: { routes: Route[]; emphasis: Emphasis | undefined }) {
  const inFront = (route: Route) => !emphasis || emphasis.links.includes(route.link);
  return (
    <svg className="map-links" aria-hidden="true">
      {/* Faded as one, or links that share a lane would add up to full strength. */}
      <g className="map-links-faded">{routes.filter((route) => !inFront(route)).map(drawLink)}</g>
      <g className="map-links-front">{routes.filter(inFront).map(drawLink)}</g>
    </svg>
  );
}

function drawLink({ link, path, start, end }: Route) {
  // A point acts on the earlier turn. A change of mind happens to the later one.
  const at = link.kind === "moved" ? { ...start, y: start.y - 5 } : { ...end, y: end.y + 7 };
  return (
    <g key={link.id} className="map-link" data-kind={link.kind}>
      <path d={path} />
      <Mark kind={link.kind} at={at} />
    </g>
  );
}

function Mark({ kind, at, turned }: { kind: LinkKind; at: Spot; turned?: boolean }) {
  const transform = `translate(${at.x} ${at.y})${turned ? " rotate(-90)" : ""}`;
  return <path className="map-mark" d={MARKS[kind]} transform={transform} />;
}

export function Legend() {
  return (
    <ul className="map-legend" aria-label="Kinds of link">
      {(Object.keys(LEGEND) as LinkKind[]).map((kind) => (
        <li key={kind}>
          <svg className="map-link" data-kind={kind} width="30" height="12" aria-hidden="true">
            <path d="M1 6H24" />
            <Mark kind={kind} at={{ x: 24, y: 6 }} turned />
          </svg>
          {LEGEND[kind]}
        </li>
      ))}
    </ul>
  );
}
