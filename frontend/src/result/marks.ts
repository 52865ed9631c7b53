// One mark for where a seat stood on a claim, and the words for it.
import type { BriefItem, Standing } from "../api/types";
import { sawProposalFirst } from "../runs/leading";

/** In the legend's order. */
export const MARKS = {
  throughout: "For it, alone and at the end",
  for: "For it at the end",
  began: "For it at first",
  firstSide: "On the side named first",
  otherSide: "On the other side",
  against: "Against it",
  withdrew: "Gave it up",
  silent: "Did not say",
  unknown: "Not known",
};

/** A seat may have spoken for the last time before the lead's final answer. */
export const LED_MARKS: typeof MARKS = { ...MARKS, for: "For it when it last spoke" };

export type Mark = keyof typeof MARKS;

type Section = BriefItem["section"];

export function markOf({ first, last }: Standing, section: Section): Mark {
  if (last === "withdrew") return last;
  // On a disagreement, "for" names a side, and not the claim that the seats disagree.
  if (section === "disagreement") {
    return last === "for" ? "firstSide" : last === "against" ? "otherSide" : last;
  }
  if (last === "for") return first === "for" ? "throughout" : "for";
  return first === "for" && last !== "against" ? "began" : last;
}

const ON_A_CLAIM: Record<Standing["last"], string> = {
  for: "for it",
  against: "against it",
  withdrew: "gave it up",
  silent: "did not say",
  unknown: "not known",
};

const ON_A_DISAGREEMENT = {
  ...ON_A_CLAIM,
  for: "on the side named first",
  against: "on the other side",
  withdrew: "gave up its side",
};

/** `proposer` is the one seat that answered alone, if the run has a lead. */
export function describeStanding(
  { seat, first, last }: Standing,
  section: Section,
  proposer?: string,
): string {
  const words = section === "disagreement" ? ON_A_DISAGREEMENT : ON_A_CLAIM;
  if (sawProposalFirst(seat, proposer)) return `Saw the proposal first. Then: ${words[last]}.`;
  return `Alone: ${words[first]}. At the end: ${words[last]}.`;
}

/** Those that the legend has to explain. */
export function marksIn(claims: BriefItem[]): Mark[] {
  const used = new Set(
    claims.flatMap(({ standing, section }) => standing.map((each) => markOf(each, section))),
  );
  return (Object.keys(MARKS) as Mark[]).filter((mark) => used.has(mark));
}
