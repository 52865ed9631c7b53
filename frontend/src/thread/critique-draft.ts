import type { Point, Turn } from "../api/types";
import { spanOf } from "../citations/record";
import type { Span } from "../lib/code-points";

type Critique = NonNullable<Turn["critique"]>;

export type ShownCritique = Omit<Critique, "refrain">;

export const STANCE_WORDS: Record<Point["stance"], string> = {
  agree: "Agrees with",
  challenge: "Challenges",
  extend: "Extends",
};

/** What the same stances mean in a lead's final answer or revision. */
export const LEAD_WORDS: typeof STANCE_WORDS = {
  ...STANCE_WORDS,
  agree: "Took",
  challenge: "Refused",
};

const STANCES = Object.keys(STANCE_WORDS) as Point["stance"][];
const POINT = /^- \*\*([A-Za-z ]+) (T\d+\.\d+):\*\* ?(.*)$/s;
const POSITION = /(?:^|\n\n)\*\*Position:\*\*(?:\n\n| )?/;

/**
 * The critique to show for a turn, if it is one. An unfinished critique has only its Markdown,
 * which is read back into points so that nothing moves when the structure arrives.
 */
export function critiqueOf(turn: Turn): ShownCritique | undefined {
  if (turn.critique) return turn.critique;
  // Only a seat in an Auditable critique round is shown its peers in an order.
  if (turn.peer_order.length === 0 || turn.status === "completed" || !turn.text) return undefined;

  const lead = POSITION.exec(turn.text);
  const list = turn.text.slice(0, lead?.index);
  const points: Point[] = [];
  for (const item of list ? list.split(/\n(?=- )/) : []) {
    const [, words, target = "", text = ""] = POINT.exec(item) ?? [];
    const stance = STANCES.find((each) => STANCE_WORDS[each] === words);
    if (!stance) return undefined;
    const passage_id = `${turn.id}.${points.length + 1}`;
    points.push({ stance, target, text: text.replaceAll("\n  ", "\n"), passage_id });
  }
  const position = lead ? turn.text.slice(lead.index + lead[0].length) : "";
  return { points, position, moved_by: [], dropped: [] };
}

/** Where a cited passage is in a critique's position. Undefined if it is not part of that. */
export function spanInPosition(turn: Turn, passageId: string | undefined): Span | undefined {
  const span = spanOf(turn, passageId);
  if (!span || !turn.critique) return undefined;
  const { points, position } = turn.critique;
  if (points.some(({ passage_id }) => passage_id === passageId)) return undefined;
  if (turn.passages.length === points.length + 1) return { start: 0, end: position.length };
  const offset = turn.text.lastIndexOf(position);
  return { start: span.start - offset, end: span.end - offset };
}
