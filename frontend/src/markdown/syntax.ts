import { mathFromMarkdown } from "mdast-util-math";
import { math } from "micromark-extension-llm-math";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkGfm from "remark-gfm";
import type { PluggableList, Processor } from "unified";

/** Markdown as models write it. */
export const SYNTAX: PluggableList = [
  // A single tilde is a range: "20~25 and 30~35".
  [remarkGfm, { singleTilde: false }],
  remarkCjkFriendly,
  mathsWithoutHtml,
];

function mathsWithoutHtml(this: Processor) {
  const data = this.data();
  data.micromarkExtensions ??= [];
  data.micromarkExtensions.push(
    // A single dollar is a price: "$5 or $10".
    math({ singleDollarTextMath: false }),
    // Tags are ordinary text, as they are to the server when it cuts passages.
    { disable: { null: ["htmlFlow", "htmlText"] } },
  );
  data.fromMarkdownExtensions ??= [];
  data.fromMarkdownExtensions.push(mathFromMarkdown());
}
