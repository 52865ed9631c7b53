import { type RefObject, useEffect, useState } from "react";

const SKIP_CHANGE = "contentvisibilityautostatechange";
/** Runs are shed one at a time, since all at once would be a long task. */
const STEP_MS = 50;

/**
 * Frees the layout of each run that goes far off screen. `content-visibility` skips such a run, but
 * Chromium keeps its boxes, which outweigh its elements and lengthen every full garbage collection.
 * The run keeps its elements and its height, so finding, selecting and jumping work as in a run
 * that has not been scrolled to yet.
 */
export function useShedLayout(content: RefObject<HTMLElement | null>, live: boolean): void {
  const [far] = useState(() => new Set<HTMLElement>());

  useEffect(() => {
    function notice(event: Event) {
      const run = event.target as HTMLElement;
      far.delete(run);
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) return;
      far.add(run);
      shed(run);
    }
    const runs = content.current;
    runs?.addEventListener(SKIP_CHANGE, notice, { capture: true });
    return () => runs?.removeEventListener(SKIP_CHANGE, notice, { capture: true });
  }, [content, far]);

  // Whatever measures the whole page lays them all out again, so each stream starts by shedding them.
  useEffect(() => {
    if (!live) return;
    const left = [...far];
    const timer = setInterval(() => {
      const run = left.pop();
      if (!run) clearInterval(timer);
      else if (far.has(run)) shed(run);
    }, STEP_MS);
    return () => clearInterval(timer);
  }, [live, far]);
}

/** Hiding an element drops the boxes and styles within it. It is back before anything is laid out. */
function shed(run: HTMLElement): void {
  run.hidden = true;
  // Reading a style makes the browser apply the change.
  getComputedStyle(run).getPropertyValue("display");
  run.hidden = false;
}
