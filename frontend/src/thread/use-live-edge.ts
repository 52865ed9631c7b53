import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Run } from "../api/types";
import { followHistory, useSpotlight } from "../citations/spotlight";
import { isActive } from "../runs/progress";
import { LiveEdge } from "./live-edge";

/** Follows the live edge until the reader moves away, and again when a new run begins. */
export function useLiveEdge(lastRun: Run | undefined, opensAt: "first" | "last") {
  const activeRunId = lastRun && isActive(lastRun) ? lastRun.id : undefined;
  const scrollRef = useRef<HTMLDivElement>(null);
  const contentRef = useRef<HTMLDivElement>(null);
  const edge = useRef<LiveEdge>(null);
  const [atEdge, setAtEdge] = useState(true);

  useLayoutEffect(() => {
    if (!scrollRef.current || !contentRef.current) return;
    edge.current = new LiveEdge(scrollRef.current, contentRef.current, setAtEdge);
    if (opensAt === "last") edge.current.follow();
    return () => edge.current?.close();
  }, [opensAt]);
  useEffect(() => {
    if (activeRunId) edge.current?.follow();
  }, [activeRunId]);
  useEffect(
    () => useSpotlight.subscribe(({ trail }) => trail.length > 0 && edge.current?.letGo()),
    [],
  );
  useEffect(() => followHistory(() => edge.current?.letGo()), []);
  return { scrollRef, contentRef, atEdge, edge };
}
