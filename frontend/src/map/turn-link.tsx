import { ArrowUpRight } from "lucide-react";
import { use } from "react";
import { CitationsJump } from "../citations/citation-button";
import { depart } from "../citations/spotlight";

interface Props {
  /** A turn's ID, or a passage's. */
  id: string;
  tabIndex?: number;
}

/** Leads from the map to a turn or a passage, and leaves a way back. */
export function TurnLink({ id, tabIndex }: Props) {
  if (!use(CitationsJump)) return <span className="map-go">{id}</span>;
  return (
    <button
      type="button"
      className="map-go"
      data-place={`go to ${id}`}
      aria-label={`Go to ${id.includes(".") ? "passage" : "turn"} ${id}`}
      tabIndex={tabIndex}
      onClick={({ currentTarget }) => depart(currentTarget, "map", id)}
    >
      {id} <ArrowUpRight />
    </button>
  );
}
