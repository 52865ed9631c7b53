import type { Nodes } from "mdast";
import { parser } from "../markdown/blocks";

/** Enough to get past a heading and a code block, without parsing a whole long turn. */
const OPENING_CHARS = 2000;
const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });
const INLINE_PARENTS = [
  "paragraph",
  "heading",
  "tableCell",
  "strong",
  "emphasis",
  "delete",
  "link",
];

/** Markdown's words on one line, for a place too small for its formatting. */
export function plainText(markdown: string): string {
  return wordsOf(parser.parse(markdown));
}

/** The first sentence of prose, or whatever there is in a turn that has no prose. */
export function openingSentence(markdown: string): string {
  const tree = parser.parse(markdown.slice(0, OPENING_CHARS));
  const [first] = SENTENCES.segment(wordsOf(firstParagraph(tree) ?? tree));
  return first?.segment.trim() ?? "";
}

function firstParagraph(node: Nodes): Nodes | undefined {
  if (node.type === "paragraph") return node;
  return "children" in node ? node.children.map(firstParagraph).find(Boolean) : undefined;
}

function wordsOf(node: Nodes): string {
  return textOf(node).replace(/\s+/g, " ").trim();
}

function textOf(node: Nodes): string {
  if ("value" in node) return node.value;
  if (!("children" in node)) return " ";
  return node.children.map(textOf).join(INLINE_PARENTS.includes(node.type) ? "" : " ");
}
