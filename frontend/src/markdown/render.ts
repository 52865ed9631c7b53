import type { Root } from "hast";
import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { toHast } from "mdast-util-to-hast";
import type { ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import type { Span } from "../lib/code-points";
import { ELEMENTS } from "./elements";
import { findCitations } from "./find-citations";
import { markSpan } from "./mark-span";
import { parse } from "./syntax";
import { finish } from "./unfinished";

interface Options {
  footnotePrefix?: string;
  unfinished?: boolean;
  cited?: Span;
}

/**
 * Markdown as React elements, with the `cited` span highlighted. They hold no part of a syntax
 * tree, which would stay in memory for as long as the turn is on the page.
 */
export function render(text: string, options: Options = {}): ReactNode {
  const asWritten = parse(text);
  const source = options.unfinished ? finish(text, asWritten) : text;
  // Most of the time a streaming block leaves nothing open, and one parse is enough.
  const markdown = source === text || source === text.trimEnd() ? asWritten : parse(source);
  const tree = toHast(markdown, { clobberPrefix: options.footnotePrefix }) as Root;
  if (options.cited) markSpan(tree, source, options.cited);
  findCitations(tree);
  return toJsxRuntime(tree, { Fragment, jsx, jsxs, components: ELEMENTS });
}
