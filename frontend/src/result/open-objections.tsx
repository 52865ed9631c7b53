import { lazy } from "react";
import type { Brief, Omission, Quote } from "../api/types";
import { OnDemand } from "../ui/on-demand";

const SeatQuotes = lazy(() => import("../citations/seat-quotes"));

/** What the reviewers still object to. The server lists it, so the lead cannot leave it out. */
export function OpenObjections({ objections }: { objections: Quote[] }) {
  if (objections.length === 0) return null;
  return (
    <div className="brief-section" data-section="objections" data-place="objections">
      <h4 className="eyebrow">Still open</h4>
      <OnDemand>
        <SeatQuotes quotes={objections} from="objection" />
      </OnDemand>
    </div>
  );
}

/** What the brief left out, less what is listed as still open. */
export function omittedBeside({ omitted }: Brief, objections: Quote[]): Omission[] {
  const listed = objections.map(({ passage_id }) => passage_id);
  return omitted.filter(({ passage_id }) => !passage_id || !listed.includes(passage_id));
}
