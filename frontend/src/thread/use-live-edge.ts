import { useEffect } from "react";
import { type GetTargetScrollTop, useStickToBottom } from "use-stick-to-bottom";
import type { Run } from "../api/types";
import { useSpotlight } from "../citations/spotlight";
import { isActive } from "../runs/progress";

/** The view follows growing text, but never runs past the start of something finished. */
const restingPlace: GetTargetScrollTop = (bottom, { scrollElement, contentElement }) => {
  const run = contentElement.lastElementChild;
  const rest = run?.matches("[data-rest]") ? run : run?.querySelector("[data-rest]");
  if (!rest) return bottom;
  const distance = rest.getBoundingClientRect().top - scrollElement.getBoundingClientRect().top;
  return scrollElement.scrollTop + distance;
};

/** Follows the live edge until the reader moves away, and again when a new run begins. */
export function useLiveEdge(lastRun: Run | undefined, opensAt: "first" | "last") {
  const activeRunId = lastRun && isActive(lastRun) ? lastRun.id : undefined;
  // No glide. The library's spring overshoots a resting place when frames are slow, and it queues
  // work for every frame, which after a long stream froze the page for half a second.
  const scroll = useStickToBottom({
    initial: opensAt === "last" && "instant",
    resize: "instant",
    targetScrollTop: restingPlace,
  });
  const { scrollRef, scrollToBottom, stopScroll } = scroll;

  useEffect(() => {
    if (activeRunId) void scrollToBottom("instant");
  }, [activeRunId, scrollToBottom]);
  useEffect(
    () => useSpotlight.subscribe(({ trail }) => trail.length > 0 && stopScroll()),
    [stopScroll],
  );
  // The library watches only the content, but a notice over the composer shortens the view.
  useEffect(() => {
    const keepUp = () => scrollToBottom({ animation: "instant", preserveScrollPosition: true });
    const observer = new ResizeObserver(keepUp);
    if (scrollRef.current) observer.observe(scrollRef.current);
    return () => observer.disconnect();
  }, [scrollRef, scrollToBottom]);
  return scroll;
}
