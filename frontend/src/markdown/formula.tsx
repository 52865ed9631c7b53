import katex from "katex";
import { useLayoutEffect, useRef } from "react";
import "katex/dist/katex.min.css";

const OPTIONS = {
  // Untrusted input gets no \href, \includegraphics or page-sized \rule.
  trust: false,
  maxSize: 20,
  strict: false,
  // A formula that is wrong, or still streaming, shows as its source.
  throwOnError: false,
  errorColor: "currentColor",
};

export default function Formula({ source, display }: { source: string; display: boolean }) {
  const host = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (host.current) katex.render(source, host.current, { ...OPTIONS, displayMode: display });
  }, [source, display]);
  return <span ref={host} className="formula" />;
}
