import type { RootContent } from "hast";
import { highlighter } from "../markdown/highlighter";
import type { Line } from "./ranges";

/** More than this stays plain, because highlighting it would block the page. */
const MAX_CHARS = 50_000;
const MAX_LINE_CHARS = 1_000;

export interface Token {
  text: string;
  className?: string;
}

export interface ColouredLine {
  number: number;
  tokens: Token[];
}

/** The lines are read as one text, so a comment or a string keeps its colour from line to line. */
export function colour(path: string, lines: Line[]): ColouredLine[] {
  // The highlighter knows its languages by their extensions, and by names such as "makefile".
  const language = path.split(/[./]/).at(-1) ?? "";
  const source = lines.map(({ text }) => text).join("\n");
  const light =
    source.length <= MAX_CHARS && lines.every(({ text }) => text.length <= MAX_LINE_CHARS);
  if (!light || !highlighter.registered(language)) {
    return lines.map(({ number, text }) => ({ number, tokens: [{ text }] }));
  }

  const rows: Token[][] = [[]];
  function visit(node: RootContent, className?: string) {
    if (node.type === "element") {
      const own = [node.properties.className].flat().join(" ");
      for (const child of node.children) visit(child, own);
    } else if (node.type === "text") {
      for (const [index, text] of node.value.split("\n").entries()) {
        if (index > 0) rows.push([]);
        if (text) rows.at(-1)?.push({ text, className });
      }
    }
  }
  for (const node of highlighter.highlight(language, source).children) visit(node);
  return lines.map(({ number }, index) => ({ number, tokens: rows[index] ?? [] }));
}
