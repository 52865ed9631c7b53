import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import type { Turn } from "../api/types";
import { useRecord } from "../citations/record";
import { useJumpInto } from "../citations/spotlight";
import { SeatName } from "../seats/seat-badge";
import { TurnCard } from "../thread/turn-card";
import { Disclosure } from "../ui/disclosure";

interface FoldProps {
  summary: ReactNode;
  /** The turns inside it. A jump to one of them opens it. */
  turns: Turn[];
  startsOpen?: boolean;
  children: ReactNode;
}

export function Fold({ turns, ...disclosure }: FoldProps) {
  return <Disclosure {...disclosure} openedBy={useJumpInto(turns.map(({ id }) => id))} />;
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
