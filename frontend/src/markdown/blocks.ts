import { useState } from "react";
import { parse } from "./syntax";

const NONE: readonly string[] = [];
const DEFINITION = /^[ \t>]*\[[^\]\n]+\]:/m;
/** The start of an unindented line that follows a blank one. */
const POSSIBLE_CUT = /(?<=\n[ \t\r]*\n)\S/g;

/**
 * The text in pieces, of which only the last changes as more arrives, so that only the last is
 * parsed again. The pieces outlive the stream, so that finishing draws nothing again either.
 */
export function useBlocks(text: string, streaming: boolean): string[] {
  const [known, setKnown] = useState(NONE);
  const settled = settle(known, text, streaming);
  if (settled !== known) setKnown(settled);
  return [...settled, text.slice(settled.join("").length)];
}

/** The leading pieces of `text` that nothing after them can change. `known` itself, if no more. */
export function settle(known: readonly string[], text: string, streaming: boolean) {
  const start = known.join("");
  // Text can be taken back, and a footnote or link definition reaches across blocks.
  if (!text.startsWith(start) || DEFINITION.test(text)) return NONE;
  if (!streaming) return known;

  // What kind of block a line opens is certain only when the line is whole.
  const rest = text.slice(start.length, text.lastIndexOf("\n") + 1);
  const possible = [...rest.matchAll(POSSIBLE_CUT)].map(({ index }) => index);
  if (possible.length === 0) return known;
  const starts = parse(rest).children.map(({ position }) => position?.start.offset);
  const cuts = possible.filter((index) => starts.includes(index));
  if (cuts.length === 0) return known;
  return [...known, ...cuts.map((cut, index) => rest.slice(cuts[index - 1], cut))];
}
