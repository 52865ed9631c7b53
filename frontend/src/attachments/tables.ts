// Finds the tables in a file's text. Nothing else in it is read as Markdown.
import type { Span } from "../lib/code-points";

const RULE = /^\|[ |:]*-[ |:-]*$/;
const CELL_EDGE = /(?<!\\)\|/;

export interface Table extends Span {
  header: string[];
  rows: Span[];
}

export function tablesOf(text: string): Table[] {
  const tables: Table[] = [];
  let table: Table | undefined;
  let above = "";
  let start = 0;
  for (const line of text.split("\n")) {
    const end = start + line.length;
    if (!line.startsWith("|")) {
      table = undefined;
    } else if (table) {
      table.rows.push({ start, end });
    } else if (above.startsWith("|") && RULE.test(line)) {
      table = { start: start - above.length - 1, end, header: cellsOf(above), rows: [] };
      tables.push(table);
    }
    if (table) table.end = end + 1;
    above = line;
    start = end + 1;
  }
  return tables;
}

export function cellsOf(row: string): string[] {
  const cells = row.trimEnd().split(CELL_EDGE).slice(1);
  if (cells.at(-1) === "") cells.pop();
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|").replaceAll("<br>", "\n"));
}

/** One part of a text, as plain stretches and tables. A table has the rows that begin in it. */
export function blocksIn(part: Span, tables: Table[]): (Span | Table)[] {
  const blocks: (Span | Table)[] = [];
  let reached = part.start;
  for (const table of tables) {
    if (table.end <= part.start || table.start >= part.end) continue;
    if (table.start > reached) blocks.push({ start: reached, end: table.start });
    const rows = table.rows.filter(({ start }) => start >= part.start && start < part.end);
    blocks.push({ ...table, rows });
    reached = table.end;
  }
  return reached < part.end ? [...blocks, { start: reached, end: part.end }] : blocks;
}
