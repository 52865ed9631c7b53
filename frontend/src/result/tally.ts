import type { Tally } from "../api/types";
import { sawProposalFirst } from "../runs/leading";

export type TallySeat = Tally["seats"][number];

/** The seats that gave one answer. Its `answer` is null for those whose answer is not known. */
export interface Lane {
  answer: string | null;
  first: TallySeat[];
  last: TallySeat[];
}

export function changedAnswer({ first, last }: TallySeat): boolean {
  return first !== null && last !== null && first !== last;
}

/**
 * The answer with the most seats at the end comes first. A seat that saw the proposal before it
 * spoke gave no first answer, known or not.
 */
export function lanesOf({ answers, seats }: Tally, proposer?: string): Lane[] {
  const laneOf = (answer: string | null) => ({
    answer,
    first: seats.filter(({ seat, first }) => first === answer && !sawProposalFirst(seat, proposer)),
    last: seats.filter(({ last }) => last === answer),
  });
  const named = [...new Set(answers)].map(laneOf).sort((a, b) => b.last.length - a.last.length);
  return [...named, laneOf(null)].filter(({ first, last }) => first.length + last.length > 0);
}
