// The debate as nodes and links. It reads only what a critique or the brief states: nothing is guessed.
import type { Brief, BriefItem, Point, Stage, Turn } from "../api/types";
import { turnIdOf } from "../citations/record";
import { changesOf } from "./changes";
import { openingSentence, plainText } from "./plain-text";

export type LinkKind = Point["stance"] | "moved";

export interface MapNode {
  turn: Turn;
  stage: Stage;
  row: number;
  column: number;
  /** The position that it states, or else its opening sentence. Empty unless it was completed. */
  gist: string;
  changedMind: boolean;
  /** The passages that changed it, where the record says. */
  movedBy: string[];
  /** Its passages that one of the brief's corrections cites. */
  corrections: string[];
}

/** All the points of one kind that a turn makes about one earlier turn. */
export interface MapLink {
  id: string;
  kind: LinkKind;
  from: MapNode;
  to: MapNode;
  /** The passages at either end. */
  passageIds: string[];
}

export interface Graph {
  nodes: MapNode[];
  links: MapLink[];
  /** The stages that have turns, from top to bottom. */
  rows: Stage[];
}

export function graphOf(
  turns: Turn[],
  seatLabels: string[],
  stages: Stage[],
  brief: Brief | null,
): Graph {
  const changes = changesOf(turns, brief);
  const corrections = brief?.corrections.flatMap(({ citations }) => citations) ?? [];
  const turnsIn = (stage: Stage) => turns.filter(({ round }) => round === stage.round);
  const rows = stages.filter((stage) => turnsIn(stage).length > 0);
  const nodes = rows.flatMap((stage, row) =>
    turnsIn(stage).map((turn) => ({
      turn,
      stage,
      row,
      column: seatLabels.indexOf(turn.seat),
      gist: gistOf(turn),
      changedMind: changes.has(turn.id),
      movedBy: changes.get(turn.id) ?? [],
      corrections: corrections
        .filter(({ turn_id }) => turn_id === turn.id)
        .map(({ passage_id }) => passage_id),
    })),
  );
  const links = new Map<string, MapLink>();

  function link(from: MapNode, kind: LinkKind, target: string, ...own: string[]) {
    const to = nodes.find(({ turn }) => turn.id === turnIdOf(target));
    if (!to || to.row >= from.row) return;
    const id = `${from.turn.id} ${kind} ${to.turn.id}`;
    const passageIds = [...(links.get(id)?.passageIds ?? []), target, ...own];
    links.set(id, { id, kind, from, to, passageIds });
  }

  for (const node of nodes) {
    const { status, critique, passages } = node.turn;
    if (status !== "completed" || !critique) continue;
    for (const point of critique.points) link(node, point.stance, point.target, point.passage_id);
    const position = passages.slice(critique.points.length).map(({ id }) => id);
    for (const target of node.movedBy) link(node, "moved", target, ...position);
  }
  return { nodes, links: [...links.values()], rows };
}

function gistOf({ status, critique, passages, text, cut_off }: Turn): string {
  if (status !== "completed") return "";
  if (!critique) return openingSentence(text, cut_off);
  // A lead's position is a whole text.
  const whole = passages.length > critique.points.length + 1;
  return whole ? openingSentence(critique.position, cut_off) : plainText(critique.position);
}

/** What stands out from the rest of the picture. */
export interface Emphasis {
  turnIds: Set<string>;
  links: MapLink[];
}

/** The turns behind a claim and its marks, and the links at the very passages that it cites. */
export function aroundClaim({ links }: Graph, { citations, standing }: BriefItem): Emphasis {
  const cited = citations.map(({ passage_id }) => passage_id);
  const touching = links.filter(({ passageIds }) => passageIds.some((id) => cited.includes(id)));
  const shown = standing.flatMap(({ passage_ids }) => passage_ids);
  return withEnds([...cited, ...shown].map(turnIdOf), touching);
}

export function aroundTurn({ links }: Graph, turnId: string): Emphasis {
  const touching = links.filter(({ from, to }) => from.turn.id === turnId || to.turn.id === turnId);
  return withEnds([turnId], touching);
}

function withEnds(turnIds: string[], links: MapLink[]): Emphasis {
  const ends = links.flatMap(({ from, to }) => [from.turn.id, to.turn.id]);
  return { turnIds: new Set([...turnIds, ...ends]), links };
}
