import { ArrowUp, LoaderCircle, RotateCw } from "lucide-react";
import { type RefObject, useEffect, useRef } from "react";
import { count } from "../lib/format";
import type { Earlier } from "../runs/use-earlier";

/** Loading begins this far below the top, so that a reader seldom has to wait there. */
const AHEAD = "600px 0px 0px";

/** Stands above the first loaded run, and loads more when it comes near or is pressed. */
export function EarlierRuns(props: Earlier & { scroller: RefObject<HTMLElement | null> }) {
  const { runs, loading, error, load, scroller } = props;
  const row = useRef<HTMLDivElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: after a page, the top may still be near
  useEffect(() => {
    if (loading || error || !row.current) return;
    const nearing = new IntersectionObserver(
      (entries) => entries.at(-1)?.isIntersecting && load(),
      { root: scroller.current, rootMargin: AHEAD },
    );
    nearing.observe(row.current);
    return () => nearing.disconnect();
  }, [runs, loading, error, load, scroller]);

  return (
    <div ref={row} className="earlier-runs">
      <button
        type="button"
        className="button"
        aria-disabled={loading}
        onClick={() => loading || load()}
      >
        {loading ? <LoaderCircle className="spin" /> : error ? <RotateCw /> : <ArrowUp />}
        {error ? "Try again" : count(runs, "earlier question")}
      </button>
      <p className="hint caution" role="alert">
        {error && `The earlier questions did not load. ${error.message}`}
      </p>
    </div>
  );
}

/** Says why a jump has not landed yet, since the top of the thread is out of sight. */
export function Seeking({ error, load }: Earlier) {
  return (
    <div role="status">
      {error ? (
        <button type="button" className="pill" onClick={load}>
          <RotateCw /> That part did not load. Try again
        </button>
      ) : (
        <p className="pill">
          <LoaderCircle className="spin" /> Loading that part of the chat
        </p>
      )}
    </div>
  );
}
