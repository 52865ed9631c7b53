import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { memo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { highlighter } from "./highlighter";

/** Longer code stays plain, because highlighting it would block the page. */
const MAX_CHARS = 20_000;

export default memo(function HighlightedCode(props: { language: string; source: string }) {
  const { language, source } = props;
  if (source.length > MAX_CHARS || !highlighter.registered(language)) return source;
  return toJsxRuntime(highlighter.highlight(language, source), { Fragment, jsx, jsxs });
});
