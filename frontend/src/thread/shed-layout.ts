import { type RefObject, useEffect } from "react";

/**
 * Frees the layout of each run that goes far off screen. `content-visibility` skips such a run, but
 * Chromium keeps its boxes, which outweigh its elements and lengthen every full garbage collection.
 * Any change of `display` drops them. The run keeps its elements and its height, so finding,
 * selecting and jumping work as in a run that has not been scrolled to yet.
 */
export function useShedLayout(content: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const runs = content.current;
    runs?.addEventListener("contentvisibilityautostatechange", shed, { capture: true });
    return () =>
      runs?.removeEventListener("contentvisibilityautostatechange", shed, { capture: true });
  }, [content]);
}

function shed(event: Event): void {
  const { target, skipped } = event as ContentVisibilityAutoStateChangeEvent;
  if (!skipped || !(target instanceof HTMLElement)) return;
  // The two values lay a run out alike.
  target.style.display = target.style.display === "flow-root" ? "block" : "flow-root";
}
