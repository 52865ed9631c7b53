// The words for where a claim stands: who said it, and what the checker made of it.
import type { Brief, BriefItem, Misreport, Run, Turn, Voices } from "../api/types";
import { formatList } from "../lib/format";
import { sourceIdOf } from "../sources/references";

export const LOW_OVERLAP = "Few of its words are in the passages that it cites.";
export const OWN_KNOWLEDGE = "Rests on the seats' own knowledge";

/** Whether a brief says where each seat stood. An older one has counts, or nothing. */
export function hasStanding({ rules }: Brief): boolean {
  return rules >= 2;
}

export function claimsOf({ items, corrections }: Brief): BriefItem[] {
  return [...items, ...corrections];
}

/** A seat that failed in round zero said nothing, and is not among those that might have agreed. */
export function seatsThatAnswered(turns: Turn[]): number {
  return turns.filter(({ round, status }) => round === 0 && status === "completed").length;
}

export interface Count {
  words: string;
  voices: Voices["alone"];
}

/** The counts of a claim by rules 1. A brief stored before they were derived has none. */
export function countsOf({ voices, section }: BriefItem, seats: number): Count[] {
  if (!voices) return [];
  const { alone, after_debate: later, challenged, changed_mind: moved } = voices;
  // A disagreement cites both sides, so its seats did not all say "this".
  const split = section === "disagreement";
  const first = alone.length
    ? `${alone.length} of ${seats} ${split ? "took a side" : "said this"} before seeing each other`
    : "No independent answer is cited";
  const others = [
    {
      words: `${later.length} ${split ? "weighed in" : "backed it"} only after debate`,
      voices: later,
    },
    {
      words: `${challenged.length} challenged ${split ? "a side" : "a source"}`,
      voices: challenged,
    },
    // The record says that the seat moved, and not whether it gave this claim up.
    { words: `${moved.length} cited here later changed position`, voices: moved },
  ];
  return [{ words: first, voices: alone }, ...others.filter((each) => each.voices.length > 0)];
}

export function isUnchecked(items: BriefItem[]): boolean {
  return items.every(({ support }) => support === "unchecked");
}

/** What must go with a claim when it is copied. */
export function caveatOf({ support, support_reason, low_overlap }: BriefItem): string | undefined {
  if (support === "partial") return `Partly supported. ${support_reason}`.trim();
  if (support === "unchecked") return low_overlap ? `Unchecked. ${LOW_OVERLAP}` : "Unchecked";
  return undefined;
}

/** What the check found, and how far that goes. `checker` is the model's name. */
export function describeCheck(run: Run, checker: string | null): [string, string] {
  const items = run.brief ? claimsOf(run.brief) : [];
  if (isUnchecked(items)) {
    const why =
      run.status === "stopped"
        ? "The run was stopped before the check finished."
        : checker
          ? `${checker} gave no verdict on them.`
          : "No model compared them with their sources.";
    return ["These claims are unchecked.", `${why} Open a citation to judge for yourself.`];
  }
  const amount = (kind: BriefItem["support"]) =>
    items.filter((item) => item.support === kind).length;
  const tally = [
    [amount("supported"), "supported"],
    [amount("partial"), "partly supported"],
    [amount("unchecked"), "unchecked"],
    [run.brief?.rejected.filter(({ reason }) => reason === "UNSUPPORTED").length, "rejected"],
  ].filter(([found]) => found);
  const seated = run.seats.some(({ model }) => model === run.checker)
    ? " It also had a seat, and was not told which."
    : "";
  const links =
    run.sources.length > 0 ? "what it cites, and from the sources cited there" : "what it cites";
  return [
    `Checked by ${checker ?? "a model"}: ${tally.map((pair) => pair.join(" ")).join(", ")}.`,
    `It judged whether each claim follows from ${links}, not whether the seats are right.${seated}`,
  ];
}

/** Seats are named only if the checker named them all. */
export function describeMisreports(misreports: Misreport[]): string {
  const seats = [...new Set(misreports.map(({ seat }) => seat))];
  const named = seats.filter((seat) => seat !== null).sort();
  const sources = new Set(
    misreports.flatMap(({ conflicts_with }) => conflicts_with.map(sourceIdOf)),
  );
  const what = sources.size > 1 ? `${sources.size} sources` : "a source";
  if (named.length === seats.length) {
    return `${named.length > 1 ? "Seats" : "Seat"} ${formatList(named)} misreported ${what}`;
  }
  return `${misreports.length > 1 ? "At least one seat" : "A seat"} misreported ${what}`;
}
