// A reference names passages of one source: "S2.4", a range "S2.4-6", or all that are cited, "S2".
// The page also joins several, as in "S2.4,9", which no model writes.
import type { CitedSource, SourcePassage } from "../api/types";

/** Some passages of one source. */
export interface SourceQuote {
  source: CitedSource;
  passages: SourcePassage[];
}

/** Undefined unless the run has the source, and at least one of those passages. */
export function resolve(sources: CitedSource[], reference: string): SourceQuote | undefined {
  const source = sources.find(({ id }) => id === sourceIdOf(reference));
  if (!source) return undefined;
  const ranges = rangesOf(reference);
  const passages = source.passages.filter(({ id }) => {
    const number = numberOf(id);
    return (
      ranges.length === 0 || ranges.some(({ first, last }) => first <= number && number <= last)
    );
  });
  return passages.length > 0 ? { source, passages } : undefined;
}

/** Whether a quote has every passage that the reference names by number. */
export function isWhole({ passages }: SourceQuote, reference: string): boolean {
  const named = rangesOf(reference).reduce((sum, { first, last }) => sum + last - first + 1, 0);
  return passages.length >= named;
}

/** The shortest references to these passages: one for each source, in the order first met. */
export function referencesTo(passageIds: string[]): string[] {
  const numbers = new Map<string, Set<number>>();
  for (const id of passageIds) {
    const source = sourceIdOf(id);
    numbers.set(source, (numbers.get(source) ?? new Set<number>()).add(numberOf(id)));
  }
  return [...numbers].map(([source, all]) => {
    const inOrder = [...all].sort((a, b) => a - b);
    const lasts = inOrder.filter((number) => !all.has(number + 1));
    const ranges = inOrder
      .filter((number) => !all.has(number - 1))
      .map((first, index) => (first === lasts[index] ? first : `${first}-${lasts[index]}`));
    return `${source}.${ranges.join(",")}`;
  });
}

export function quotesOf(sources: CitedSource[], passageIds: string[]): SourceQuote[] {
  return referencesTo(passageIds).flatMap((reference) => resolve(sources, reference) ?? []);
}

export function sourceIdOf(reference: string): string {
  return reference.replace(/\..*/, "");
}

export function numberOf(passageId: string): number {
  return Number(passageId.slice(passageId.indexOf(".") + 1));
}

function rangesOf(reference: string): { first: number; last: number }[] {
  const numbers = reference.slice(sourceIdOf(reference).length + 1);
  if (!numbers) return [];
  return numbers.split(",").map((range) => {
    // A range's end may repeat the source, as in "S2.4-S2.6".
    const [first = "", last = first] = range.split(/[-–]/);
    return { first: Number(first), last: numberOf(last) };
  });
}
