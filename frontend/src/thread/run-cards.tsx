import type { Run } from "../api/types";
import { hasOrganizer } from "../runs/progress";
import { type SeatLook, SeatName } from "../seats/seat-badge";

/** The card of each seat that has a role, and the template's focus. */
export default function RunCards({ run, cast }: { run: Run; cast: SeatLook[] }) {
  const { template } = run;
  return (
    <dl className="run-cards">
      {cast.map((seat) => (
        <div key={seat.label}>
          <dt>
            <SeatName seat={seat} />
          </dt>
          <dd className="hint verbatim">{seat.role?.card}</dd>
        </div>
      ))}
      {template && (
        <div>
          <dt>{hasOrganizer(run) ? "Organizer's focus" : "Focus"}</dt>
          <dd className="hint verbatim">{template.focus}</dd>
        </div>
      )}
    </dl>
  );
}
