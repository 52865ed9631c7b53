import type { Run } from "../api/types";
import { useRecord } from "../citations/record";
import { TurnCard } from "./turn-card";
import "./round.css";

/** The one turn of a `direct` run. It is the result, so it has no round to be folded into. */
export function DirectReply({ run }: { run: Run }) {
  const [seat] = useRecord().seats;
  const turn = run.turns.at(-1);
  return (
    seat &&
    turn && (
      <div className="column seat-stack" data-round={turn.round}>
        <TurnCard turn={turn} seat={seat} />
      </div>
    )
  );
}
