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

/**
 * Markdown as React elements, with the `cited` span highlighted. They hold no part of a syntax
 * tree, which would stay in memory for as long as the turn is on the page.
 */
export function render(source: string, footnotePrefix: string, cited?: Span): ReactNode {
  const tree = toHast(parse(source), { clobberPrefix: footnotePrefix }) as Root;
  if (cited) markSpan(tree, source, cited);
  findCitations(tree);
  return toJsxRuntime(tree, { Fragment, jsx, jsxs, components: ELEMENTS });
}
