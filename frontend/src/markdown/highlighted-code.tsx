import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { common, createLowlight } from "lowlight";
import { memo } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import "./highlighted-code.css";

/** Longer code stays plain, because highlighting it would block the page. */
const MAX_CHARS = 20_000;

const lowlight = createLowlight(common);

export default memo(function HighlightedCode(props: { language: string; source: string }) {
  const { language, source } = props;
  if (source.length > MAX_CHARS || !lowlight.registered(language)) return source;
  return toJsxRuntime(lowlight.highlight(language, source), { Fragment, jsx, jsxs });
});
