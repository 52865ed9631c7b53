import { useEffect } from "react";
import { type GetTargetScrollTop, useStickToBottom } from "use-stick-to-bottom";
import { useSpotlight } from "../citations/spotlight";

/** The view follows growing text, but never runs past the start of something finished. */
const restingPlace: GetTargetScrollTop = (bottom, { scrollElement, contentElement }) => {
  const run = contentElement.lastElementChild;
  const rest = run?.matches("[data-rest]") ? run : run?.querySelector("[data-rest]");
  if (!rest) return bottom;
  const distance = rest.getBoundingClientRect().top - scrollElement.getBoundingClientRect().top;
  return scrollElement.scrollTop + distance;
};

/** Follows the live edge until the reader moves away, and again when a new run begins. */
export function useLiveEdge(activeRunId: string | undefined) {
  const scroll = useStickToBottom({
    initial: "instant",
    resize: matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : undefined,
    targetScrollTop: restingPlace,
  });
  const { scrollToBottom, stopScroll } = scroll;

  useEffect(() => {
    if (activeRunId) void scrollToBottom("instant");
  }, [activeRunId, scrollToBottom]);
  useEffect(() => useSpotlight.subscribe(({ current }) => current && stopScroll()), [stopScroll]);
  return scroll;
}
