// The words for where a claim stands: who said it, and what the checker made of it.
import type { BriefItem, Run, Voices } from "../api/types";

export const LOW_OVERLAP = "Few of its words are in the passages that it cites.";

export interface Count {
  words: string;
  voices: Voices["alone"];
}

/** The server's counts for a claim. A brief stored before they were derived has none. */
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
  const items = run.brief?.items ?? [];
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
  return [
    `Checked by ${checker ?? "a model"}: ${tally.map((pair) => pair.join(" ")).join(", ")}.`,
    `It judged whether each claim follows from what it cites, not whether the seats are right.${seated}`,
  ];
}
