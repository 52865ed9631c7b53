import type { Span } from "../lib/code-points";

/** A browser lays out this much at once without a pause, in any script. */
export const PART_CHARS = 30_000;

/** Cuts a text into parts that join up to it again, at line ends where it can. */
export function partsOf(text: string, size = PART_CHARS): Span[] {
  const parts: Span[] = [];
  let start = 0;
  while (text.length - start > size) {
    const most = text.slice(start, start + size);
    const lines = most.lastIndexOf("\n") + 1;
    const part = lines > size / 2 ? most.slice(0, lines) : most.replace(/[\uD800-\uDBFF]$/, "");
    parts.push({ start, end: start + part.length });
    start += part.length;
  }
  return [...parts, { start, end: text.length }];
}
