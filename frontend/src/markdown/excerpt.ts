import type { Nodes } from "mdast";
import type { Span } from "../lib/code-points";
import { isAffordable } from "./limits";
import { parse } from "./syntax";
import { finish } from "./unfinished";

const MARKS: Partial<Record<Nodes["type"], string>> = { strong: "**", emphasis: "*", delete: "~~" };

/**
 * A span of `markdown` as Markdown that reads the same on its own. `header` is the header of the
 * table, if the span is one of its rows.
 */
export function excerpt(markdown: string, span: Span, unfinished: boolean, header = ""): string {
  const quote = markdown.slice(span.start, span.end);
  const rest = markdown.slice(span.end);
  const [after = ""] = rest.split("\n", 1);
  const inLastLine = unfinished && !rest.slice(after.length).trim();
  if (header || /^\|.*$/.test(quote)) {
    return inOneLine(quote, header, inLastLine && !quote.endsWith("|"));
  }

  const lineStart = markdown.lastIndexOf("\n", span.start) + 1;
  const before = markdown.slice(lineStart, span.start).trimStart();
  const written = before + quote + after;
  if (!isAffordable(written)) return quote;
  const lines = inLastLine ? finish(written) : written;
  const end = after.trim() ? before.length + quote.length : lines.length;

  // Emphasis may begin before the span, or end after it.
  const tree = parse(lines);
  const [opening, closing] = [marksAround(tree, before.length), marksAround(tree, end).reverse()];
  return opening.join("") + lines.slice(before.length, end) + closing.join("");
}

/** A table row without its table is not Markdown, so its cells are set in a line, each by name. */
function inOneLine(row: string, header: string, unfinished: boolean): string {
  const names = cellsOf(header.split("\n", 1).join(""));
  const line = cellsOf(row)
    .map((cell, column) => (names[column] ? `${names[column]}: ${cell}` : cell))
    .join(" · ");
  return unfinished && isAffordable(line) ? finish(line) : line;
}

function cellsOf(row: string): string[] {
  const cells = row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/);
  return cells.map((cell) => cell.trim().replace(/(?!^)<br ?\/?>/gi, " "));
}

/** The marks of the emphasis that is open at `offset`, outermost first. */
function marksAround(node: Nodes, offset: number): string[] {
  const { start, end } = node.position ?? {};
  const inside = Number(start?.offset) < offset && offset < Number(end?.offset);
  if (!inside || !("children" in node)) return [];
  return [MARKS[node.type] ?? "", ...node.children.flatMap((child) => marksAround(child, offset))];
}
