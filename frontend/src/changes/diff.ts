// Reads git's diff of one file, and bounds how much of it is drawn at a time.
import type { FilePatch } from "../api/types";
import { count, formatNumber } from "../lib/format";

export interface Row {
  /** A `note` is git's own: the start of a hunk, or that a file has no final line break. */
  kind: "added" | "removed" | "same" | "note";
  /** The line's numbers before and after the patch. The later rows of a long line have none. */
  old?: number;
  new?: number;
  text: string;
}

const PAGE_ROWS = 500;
const PAGE_CHARS = 30_000;
/** A longer line goes on in the next row, so that a page can end inside it. */
const ROW = /.{1,2000}/gsu;
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const KINDS: Record<string, Row["kind"]> = { "+": "added", "-": "removed", " ": "same" };
const MODES: Record<string, string> = {
  "100644": "file",
  "100755": "executable",
  "120000": "link",
};

/** All but the headers, which say only what a `FilePatch` has in its fields. */
export function rowsOf(diff: string): Row[] {
  const rows: Row[] = [];
  let next: { old: number; new: number } | undefined;
  for (const line of diff.split("\n")) {
    const hunk = HUNK.exec(line);
    if (hunk) next = { old: Number(hunk[1]), new: Number(hunk[2]) };
    // A file that becomes a link has two diffs, each with its header.
    if (line.startsWith("diff --git ")) next = undefined;
    if (!next || line === "") continue;
    const kind = KINDS[line.charAt(0)] ?? "note";
    const [text = "", ...rest] = (kind === "note" ? line : line.slice(1)).match(ROW) ?? [];
    const row: Row = { kind, text };
    if (kind === "same" || kind === "removed") row.old = next.old++;
    if (kind === "same" || kind === "added") row.new = next.new++;
    rows.push(row, ...rest.map((text) => ({ kind, text })));
  }
  return rows;
}

export function pagesOf(rows: Row[]): Row[][] {
  const pages: Row[][] = [];
  let chars = 0;
  for (const row of rows) {
    const page = pages.at(-1);
    chars += row.text.length;
    if (page && page.length < PAGE_ROWS && chars <= PAGE_CHARS) {
      page.push(row);
    } else {
      pages.push([row]);
      chars = row.text.length;
    }
  }
  return pages;
}

/** The paths of the files that start open: as many, in order, as fit two pages together. */
export function openAtFirst(files: FilePatch[]): Set<string> {
  const open = new Set<string>();
  const left = { rows: 2 * PAGE_ROWS, chars: 2 * PAGE_CHARS };
  for (const { path, diff, binary } of files) {
    const shown = binary ? "" : diff.slice(0, PAGE_CHARS);
    left.rows -= Math.min(shown.split("\n").length, PAGE_ROWS);
    left.chars -= shown.length;
    if (left.rows < 0 || left.chars < 0) break;
    open.add(path);
  }
  return open;
}

/** Undefined for a plain file that stays one. */
export function describeMode({ old_mode, new_mode }: FilePatch): string | undefined {
  const [before, after] = [old_mode, new_mode].map((mode) => mode && (MODES[mode] ?? mode));
  if (before && after && before !== after) return `from ${before} to ${after}`;
  const kind = after ?? before;
  return kind && kind !== "file" ? kind : undefined;
}

export function describeLines(files: FilePatch[]): string {
  const sum = (field: "added_lines" | "removed_lines") =>
    formatNumber(files.reduce((total, file) => total + file[field], 0));
  return `+${sum("added_lines")} −${sum("removed_lines")}`;
}

export function describeSize(files: FilePatch[]): string {
  return `${count(files.length, "file")}, ${describeLines(files)}`;
}
