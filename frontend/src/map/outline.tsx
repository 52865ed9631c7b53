import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { TurnLink } from "../citations/turn-link";
import { count } from "../lib/format";
import { isLeadTurn } from "../runs/leading";
import { SeatName } from "../seats/seat-badge";
import { LEAD_WORDS, STANCE_WORDS } from "../thread/critique-draft";
import { saysMovedBy } from "./changes";
import type { Graph, MapNode } from "./graph";
import { wordsFor } from "./states";

/** All that the picture shows, in words. `cited` are the passages of the claim on show. */
export function Outline({ graph, cited }: { graph: Graph; cited: string[] }) {
  return (
    <div className="map-outline">
      {graph.rows.map((stage) => (
        <div key={stage.key}>
          <h4 className="eyebrow">{stage.title}</h4>
          <ul>
            {graph.nodes
              .filter((node) => node.stage === stage)
              .map((node) => (
                <li key={node.turn.id}>
                  <TurnInWords graph={graph} node={node} cited={cited} />
                </li>
              ))}
          </ul>
        </div>
      ))}
    </div>
  );
}

interface Props {
  graph: Graph;
  node: MapNode;
  cited: string[];
}

export function TurnInWords({ graph, node, cited }: Props) {
  const { seats, led } = useRecord();
  const seat = seats[node.column];
  const { turn } = node;
  const stances = isLeadTurn(led, turn) ? LEAD_WORDS : STANCE_WORDS;
  const critique = turn.status === "completed" ? turn.critique : null;
  const own = (id: string) => id.startsWith(`${turn.id}.`);
  const made = (stance: string) =>
    critique?.points.filter((point) => point.stance === stance).map(({ target }) => target) ?? [];
  const received = (stance: string) =>
    graph.links
      .filter(({ kind, to }) => kind === stance && to === node)
      .flatMap(({ passageIds }) => passageIds.filter((id) => !own(id)));

  const relations: [string, string[]][] = [
    ["Cited by the claim", cited.filter(own)],
    ["Changed its mind after", node.movedBy],
    ["Says it was moved by", saysMovedBy(turn).filter((id) => !node.movedBy.includes(id))],
    ["Part of a correction", node.corrections],
    ...Object.entries(stances).map(([stance, words]): [string, string[]] => [words, made(stance)]),
    ["Agreed with in", received("agree")],
    ["Challenged in", received("challenge")],
    ["Extended in", received("extend")],
  ];
  const dropped = turn.critique?.dropped.length ?? 0;

  return (
    <div className="map-turn" data-hue={seat?.hue}>
      <p className="map-turn-name">
        {seat && <SeatName seat={seat} />} <TurnLink id={turn.id} from="map" />
      </p>
      <p className={node.gist ? "map-turn-gist" : "hint"} dir="auto">
        {wordsFor(node)}
      </p>
      <div className="map-relations">
        {node.changedMind && node.movedBy.length === 0 && <p>Changed its mind</p>}
        {relations
          .filter(([, ids]) => ids.length > 0)
          .map(([words, ids]) => (
            <p key={words}>
              {words}{" "}
              {[...new Set(ids)].map((id) => (
                <CitationButton key={id} passageId={id} from="map" />
              ))}
            </p>
          ))}
        {dropped > 0 && <p className="caution">{count(dropped, "point")} dropped</p>}
      </div>
    </div>
  );
}
