// Finds a cited passage in its file. The server's `provenance/marks.py` defines the marks.
import type { SourcePassage } from "../api/types";
import type { Span } from "../lib/code-points";

const MARK = /^\[(Page|Slide|Cell|Sheet|Attachment) (\d+)(?:: (.*))?\]$/;
const SHEET_ROW = /^(?:\| (\d+) \||\[Row (\d+)\] )/;
const HEADING = /^(?: {0,3}#{1,6} |\*\*)[#* ]*(.*)/;

type Passage = Pick<SourcePassage, "locator" | "text" | "cells">;

/** The same words may stand in many places, so the search begins where the locator says. */
export function locate(text: string, passage: Passage): Span | undefined {
  const from = startOf(text, passage.locator);
  // A row comes after its header, and a list's item after the words that lead into the list.
  const lines = passage.text.split("\n").slice(passage.cells.length > 0 ? 1 : 0);
  for (; lines.length > 0; lines.shift()) {
    const words = lines.join("\n");
    const start = words.trim() ? text.indexOf(words, from) : -1;
    if (start >= 0) return { start, end: start + words.length };
  }
  return undefined;
}

function startOf(text: string, locator: string): number {
  // A CSV's row may have several lines, and then begins later than the line of its number.
  const lineNumber = Number(/^(?:line|row) (\d+)$/.exec(locator)?.[1]);
  let offset = 0;
  let heading: number | undefined;
  let attachmentStart = 0;
  let attachment = "";
  let part = "";
  for (const [index, line] of text.split("\n").entries()) {
    const [, kind, number, name] = MARK.exec(line) ?? [];
    if (kind) part = `${kind.toLowerCase()} ${number}${name ? ` (${name})` : ""}`;
    if (kind === "Attachment") [attachment, part] = [part, ""];
    const row = part.startsWith("sheet") && SHEET_ROW.exec(line);
    const place = [attachment, part, row && `row ${row[1] ?? row[2]}`].filter(Boolean).join(", ");
    if (place === locator || index + 1 === lineNumber) return offset;
    // In an attachment, the locator goes on with a heading or a CSV's row.
    const prefix = attachment && `${attachment}, `;
    if (locator.startsWith(prefix)) {
      if (kind === "Attachment") attachmentStart = offset;
      if (HEADING.exec(line)?.[1]?.startsWith(locator.slice(prefix.length))) heading ??= offset;
    }
    offset += line.length + 1;
  }
  return heading ?? attachmentStart;
}

/** Which of a file's `pictures` shows the place that a locator names, or -1. */
export function pictureAt(pictures: string[], locator: string): number {
  return pictures.findIndex((each) => `${locator}, `.startsWith(`${each}, `));
}
