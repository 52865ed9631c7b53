import type { Quote } from "../api/types";
import { SeatQuotes } from "../citations/seat-quotes";

/** What the reviewers still object to. The server lists it, so the lead cannot leave it out. */
export default function OpenObjections({ objections }: { objections: Quote[] }) {
  return (
    <div className="brief-section" data-section="objections" data-place="objections">
      <h4 className="eyebrow caution">Still open</h4>
      <SeatQuotes quotes={objections} from="objection" />
    </div>
  );
}
