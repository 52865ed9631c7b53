import { Crown, Pencil } from "lucide-react";
import { lazy } from "react";
import type { ModelList } from "../api/types";
import { count } from "../lib/format";
import { withHues } from "../seats/hues";
import { describeSeat } from "../seats/seat-badge";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import { MAX_SEATS } from "./limits";
import { fewestSeats, type Protocol, speakersOf } from "./protocols";
import type { Seating } from "./seating";
import "./council-bar.css";

const CouncilPanel = lazy(() => import("./council-panel"));

interface Props {
  list: ModelList | undefined;
  seating: Seating;
  protocol: Protocol;
}

/** The models that will speak, as one button that opens the picker. */
export function CouncilBar({ list, seating, protocol }: Props) {
  if (!list?.models.length) return <div className="council-bar" />;
  const speakers = speakersOf(protocol, seating.council);
  const leads = (index: number) => index === 0 && protocol.led && !protocol.solo;
  const names = speakers.map(
    (seat, index) => describeSeat(seat) + (leads(index) ? " (leads)" : ""),
  );
  const missing = fewestSeats(protocol) - speakers.length;

  return (
    <Panel
      title={`Council: ${seating.council.length} of ${MAX_SEATS} seats`}
      className="council-panel"
      trigger={
        <button
          type="button"
          className="council-bar"
          aria-label={`Change the council: ${names.join(", ")}`}
        >
          {withHues(speakers).map(({ name, role, hue }, index) => (
            <span key={hue} className="chip" data-hue={hue}>
              {leads(index) && <Crown />}
              <span className="truncate">{name}</span>
              {role && <span className="truncate seat-role">{role.name}</span>}
            </span>
          ))}
          <span className="council-edit">
            <span className="council-count">{count(speakers.length, "seat")}</span>
            <Pencil />
            {missing > 0 && `Add ${count(missing, "seat")}`}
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
