import type { Tally } from "../api/types";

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

/** The answer with the most seats at the end comes first. */
export function lanesOf({ answers, seats }: Tally): Lane[] {
  const laneOf = (answer: string | null) => ({
    answer,
    first: seats.filter(({ first }) => first === answer),
    last: seats.filter(({ last }) => last === answer),
  });
  const named = [...new Set(answers)].map(laneOf).sort((a, b) => b.last.length - a.last.length);
  return [...named, laneOf(null)].filter(({ first, last }) => first.length + last.length > 0);
}
