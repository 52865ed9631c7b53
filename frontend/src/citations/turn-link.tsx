import { ArrowUpRight } from "lucide-react";
import { use } from "react";
import { CitationsJump } from "./citation-button";
import { type Departure, depart } from "./spotlight";

interface Props {
  /** A turn's ID, or a passage's. */
  id: string;
  from: Departure["from"];
  tabIndex?: number;
}

/** Leads to a turn or a passage with no preview, and leaves a way back. */
export function TurnLink({ id, from, tabIndex }: Props) {
  if (!use(CitationsJump)) return <span className="turn-link">{id}</span>;
  return (
    <button
      type="button"
      className="turn-link"
      data-place={`go to ${id}`}
      aria-label={`Go to ${id.includes(".") ? "passage" : "turn"} ${id}`}
      tabIndex={tabIndex}
      onClick={({ currentTarget }) => depart(currentTarget, from, id)}
    >
      {id} <ArrowUpRight />
    </button>
  );
}
