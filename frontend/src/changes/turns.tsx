import { ChevronRight, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Turn } from "../api/types";
import { useRecord } from "../citations/record";
import { type Jump, useJumpInto } from "../citations/spotlight";
import { SeatName } from "../seats/seat-badge";
import { TurnCard } from "../thread/turn-card";

interface FoldProps {
  summary: ReactNode;
  /** The turns inside it. A jump to one of them opens it. */
  turns: Turn[];
  startsOpen?: boolean;
  children: ReactNode;
}

export function Fold({ summary, turns, startsOpen = false, children }: FoldProps) {
  const [open, setOpen] = useState(startsOpen);
  const jump = useJumpInto(turns.map(({ id }) => id));
  const [lastJump, setLastJump] = useState<Jump>();
  if (jump && jump !== lastJump) {
    setLastJump(jump);
    setOpen(true);
  }
  return (
    <div className="disclosure">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="chevron" /> {summary}
      </button>
      {open && children}
    </div>
  );
}

const ENDINGS: Record<Turn["status"], string> = {
  completed: "",
  streaming: ", under way",
  refrained: ", refrained",
  failed: ", failed",
  stopped: ", stopped",
};

/** Each turn as one line that opens to its card. `noun` says what they are, such as "Work". */
export function Turns({ noun, turns }: { noun: string; turns: Turn[] }) {
  const { seats } = useRecord();
  return turns.map((turn) => {
    const seat = seats.find(({ label }) => label === turn.seat);
    if (!seat) return null;
    const summary = (
      <>
        {`${noun} by ${seat.name} (${turn.id}${ENDINGS[turn.status]})`}
        {turn.status === "streaming" && <LoaderCircle className="spin" />}
      </>
    );
    return (
      <Fold key={turn.id} summary={summary} turns={[turn]}>
        <div className="seat-stack">
          <TurnCard turn={turn} seat={seat} />
        </div>
      </Fold>
    );
  });
}

export function Seat({ label }: { label: string }) {
  const seat = useRecord().seats.find((each) => each.label === label);
  return seat ? <SeatName seat={seat} /> : `Seat ${label}`;
}
