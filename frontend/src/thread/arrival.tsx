import { type RefObject, useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Run } from "../api/types";
import { bringIntoView, useSpotlight } from "../citations/spotlight";
import { isDirect } from "../runs/leading";
import type { LiveEdge } from "./live-edge";

interface Props {
  /** A turn's ID, or a run's for its result. An unknown one leads nowhere. */
  found: string;
  runs: Run[];
  edge: RefObject<LiveEdge | null>;
}

/** Takes the reader to where a search found its words. */
export default function Arrival({ found, runs, edge }: Props) {
  // A turn that became the result has its text there, and a direct run's result is its turn.
  const run = runs.find(({ id, result_turn }) => found === id || found === result_turn);
  const turnId = run ? isDirect(run) && run.turns.at(-1)?.id : found;
  const runId = run?.id;

  useEffect(() => {
    // A page that has just opened first goes to its live edge, and focuses its composer.
    const frame = requestAnimationFrame(() => {
      edge.current?.letGo();
      useSpotlight.setState({ trail: [], current: turnId ? { passageId: turnId } : undefined });
      const shown = document.querySelector<HTMLElement>(`[data-run="${runId}"]`);
      // A change has no result at its end: its news is at the top.
      if (shown && !turnId) bringIntoView(shown.querySelector<HTMLElement>(".run-result") ?? shown);
      // With the address plain again, a second click on the same result leads here again.
      navigate(location.pathname, { replace: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [turnId, runId, edge]);
  return null;
}
