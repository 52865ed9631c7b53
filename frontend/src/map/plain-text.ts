import type { Nodes } from "mdast";
import { isAffordable } from "../markdown/limits";
import { parse } from "../markdown/syntax";
import { finish } from "../markdown/unfinished";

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
  return wordsOf(treeOf(markdown, false));
}

/** The first sentence of prose, or whatever there is in a turn that has no prose. */
export function openingSentence(markdown: string, cutOff = false): string {
  const tree = treeOf(markdown.slice(0, OPENING_CHARS), cutOff || markdown.length > OPENING_CHARS);
  const [first] = SENTENCES.segment(wordsOf(firstParagraph(tree) ?? tree));
  return first?.segment.trim() ?? "";
}

function treeOf(markdown: string, unfinished: boolean): Nodes {
  if (!isAffordable(markdown)) return { type: "text", value: markdown };
  return parse(unfinished ? finish(markdown) : markdown);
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
