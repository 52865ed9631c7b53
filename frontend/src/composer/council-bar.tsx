import { Pencil } from "lucide-react";
import { lazy } from "react";
import type { ModelList } from "../api/types";
import { count } from "../lib/format";
import { withHues } from "../seats/hues";
import { describeSeat } from "../seats/seat-badge";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import { MAX_SEATS, MIN_SEATS } from "./limits";
import type { Seating } from "./seating";
import "./council-bar.css";

const CouncilPanel = lazy(() => import("./council-panel"));

/** The seated models, as one button that opens the picker. */
export function CouncilBar({ list, seating }: { list: ModelList | undefined; seating: Seating }) {
  if (!list?.models.length) return <div className="council-bar" />;
  const { council } = seating;
  const names = council.map(describeSeat);

  return (
    <Panel
      title={`Council: ${council.length} of ${MAX_SEATS} seats`}
      className="council-panel"
      trigger={
        <button
          type="button"
          className="council-bar"
          aria-label={`Change the council: ${names.join(", ")}`}
        >
          {withHues(council).map(({ name, role, hue }) => (
            <span key={hue} className="chip" data-hue={hue}>
              <span className="truncate">{name}</span>
              {role && <span className="truncate seat-role">{role.name}</span>}
            </span>
          ))}
          <span className="council-edit">
            <span className="council-count">{count(council.length, "seat")}</span>
            <Pencil />
            {council.length < MIN_SEATS && `Add ${count(MIN_SEATS - council.length, "seat")}`}
          </span>
        </button>
      }
    >
      <OnDemand>
        <CouncilPanel list={list} seating={seating} />
      </OnDemand>
    </Panel>
  );
}
