// In a project's file, a passage's number is its line's.
import type { CitedSource, SourcePassage } from "../api/types";
import { numberOf, type SourceQuote } from "../sources/references";

/** Lines from `start` to `end`, both included. */
export interface Range {
  start: number;
  end: number;
}

export interface Line {
  number: number;
  text: string;
}

/** Passages that follow each other in their file. */
export interface Block extends Range {
  passages: SourcePassage[];
}

export function pathOf({ path, title }: CitedSource): string {
  return path ?? title;
}

export function blocksOf(passages: SourcePassage[]): Block[] {
  const blocks: Block[] = [];
  for (const passage of passages.toSorted((a, b) => numberOf(a.id) - numberOf(b.id))) {
    const number = numberOf(passage.id);
    const last = blocks.at(-1);
    if (last?.end === number - 1) {
      last.end = number;
      last.passages.push(passage);
    } else {
      blocks.push({ start: number, end: number, passages: [passage] });
    }
  }
  return blocks;
}

export function linesOf(passages: SourcePassage[]): Line[] {
  return passages.map(({ id, text }) => ({ number: numberOf(id), text }));
}

export function formatRange({ start, end }: Range): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

export function describeRanges(ranges: Range[]): string {
  const several = ranges.length > 1 || ranges.some(({ start, end }) => start !== end);
  return `${several ? "lines" : "line"} ${ranges.map(formatRange).join(", ")}`;
}

export function placeOf({ source, passages }: SourceQuote): string {
  const lines = blocksOf(passages).map(formatRange).join(",");
  return `${pathOf(source)}:${lines}${source.removed ? " (removed)" : ""}`;
}

/** The ranges, which are in order, with so many lines around each. Those that meet become one. */
export function widen(ranges: Range[], around: number): Range[] {
  const widened: Range[] = [];
  for (const { start, end } of ranges) {
    const last = widened.at(-1);
    if (last && start - around <= last.end + 1) last.end = end + around;
    else widened.push({ start: Math.max(1, start - around), end: end + around });
  }
  return widened;
}
