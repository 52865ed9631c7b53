// Ends a text that broke off. `exports/unfinished.py` has the same rules.
import type { Nodes, Root } from "mdast";
import { productLength } from "./notation";
import { parse } from "./syntax";

const PIECE = new RegExp(
  [
    String.raw`\\\((?:.*?\\\)|(?<formula>.*))`,
    String.raw`\\.`,
    "(?<ticks>`+)(?!`)(?:.*?(?<!`)\\k<ticks>(?!`)|(?<code>.*))",
    String.raw`(?<address>\]\((?:h[^)\s]*)?$)`,
    String.raw`(?<dangling>\\$|(?<!\S)(?:\*+|~~)$)`,
    String.raw`(?<marks>\*+|~~)`,
  ].join("|"),
  "gs",
);
/** The start of a list's next item, which would make a heading of the line above it. */
const HALF_A_BULLET = /\n[ \t]*- ?$/;

/**
 * Closes the bold, italics, strikethrough, code, formula or link that `markdown` broke off in.
 * Only its end changes, so a passage's offsets still hold.
 */
export function finish(markdown: string, tree: Root = parse(markdown)): string {
  const block = lastBlock(tree);
  if (!("children" in block)) return markdown;
  const start = block.children[0]?.position?.start.offset;
  const end = block.children.at(-1)?.position?.end.offset;
  if (start === undefined || end === undefined) return markdown;
  const after = markdown.slice(end).replace(HALF_A_BULLET, "");
  if (!/^[ \t]*\r?\n?$/.test(after)) return markdown;
  return markdown.slice(0, start) + closed(markdown.slice(start, end).trimEnd());
}

function lastBlock(node: Nodes): Nodes {
  if (["paragraph", "heading", "tableCell"].includes(node.type)) return node;
  const last = "children" in node && node.children.at(-1);
  return last ? lastBlock(last) : node;
}

function closed(text: string): string {
  /** One entry for each `*` or `~` that is still to be closed. */
  const open: string[] = [];
  const ended = (kept: string, closer = "") => kept.trimEnd() + closer + open.reverse().join("");

  for (const { 0: piece, index, groups = {} } of text.matchAll(PIECE)) {
    const { formula, ticks, code, address, dangling, marks } = groups;
    if (dangling || formula === "" || code === "") return ended(text.slice(0, index));
    if (formula) return ended(text.replace(/\\$/, ""), "\\)");
    if (code) return ended(text, ticks);
    // Half an address would lead to the wrong page.
    if (address) return ended(text.slice(0, index), "]()");
    if (!marks || productLength(text, index) > 0) continue;

    const [before, after] = [text.charAt(index - 1), text.charAt(index + piece.length)];
    if (before.trim() && open.at(-1) === marks[0]) {
      for (const sign of marks) if (open.at(-1) === sign) open.pop();
    } else if (!/[0-9A-Za-z]/.test(before) && (marks === "*" ? /\p{L}/u : /\S/).test(after)) {
      open.push(...marks);
    }
  }
  return ended(text);
}
