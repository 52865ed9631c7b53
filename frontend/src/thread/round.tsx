import { ChevronRight, CircleAlert, Hand } from "lucide-react";
import { useRef, useState } from "react";
import type { Stage, Turn } from "../api/types";
import { turnIdOf, useRecord } from "../citations/record";
import { type Jump, useJumpInto } from "../citations/spotlight";
import { PHONE, useMedia } from "../lib/use-media";
import { isLeadTurn, verdictOf } from "../runs/leading";
import { describeSeat, SeatBadge, type SeatLook, SeatName } from "../seats/seat-badge";
import { Tabs } from "../ui/tabs";
import { TurnCard } from "./turn-card";
import "./round.css";

const STATUS_WORDS: Record<Turn["status"], string> = {
  completed: "replied",
  streaming: "writing",
  refrained: "refrained",
  failed: "failed",
  stopped: "stopped",
};

interface Props {
  stage: Stage;
  turns: Turn[];
  startsOpen: boolean;
}

/** A stage's turns, under its title. */
export function Round({ stage, turns, startsOpen }: Props) {
  const { seats, led } = useRecord();
  const phone = useMedia(PHONE);
  const [open, setOpen] = useState(startsOpen);
  /** The seat shown alone: the expanded column, or the phone's tab. */
  const [chosen, setChosen] = useState<string>();

  // Set while rendering, so that the passage is on the page by the time its turn scrolls to it.
  const jump = useJumpInto(turns.map(({ id }) => id));
  const [lastJump, setLastJump] = useState<Jump>();
  if (jump && jump !== lastJump) {
    setLastJump(jump);
    setOpen(true);
    if (phone || chosen) setChosen(turns.find(({ id }) => id === turnIdOf(jump.passageId))?.seat);
  }

  // With a lead, a seat that is not in a round is not missing from it, and needs no place held.
  const speakers = led
    ? seats.filter(({ label }) => turns.some(({ seat }) => seat === label))
    : seats;
  const stacked = led && (turns.length === 1 || turns.some((turn) => isLeadTurn(led, turn)));
  const byLead = turns.every((turn) => isLeadTurn(led, turn) && turn.status === "completed");
  const summary = byLead ? speakers[0]?.name : tally(turns);
  const Layout = stacked ? SeatStack : phone ? SeatTabs : SeatColumns;
  return (
    <div className="round" data-round={stage.round}>
      <h3 className="column round-heading">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          {stage.title} <span className="hint truncate">{summary}</span>
        </button>
      </h3>
      {open && <Layout seats={speakers} turns={turns} chosen={chosen} onChoose={setChosen} />}
    </div>
  );
}

function tally(turns: Turn[]): string {
  const words = turns.map((turn) => {
    if (!verdictOf(turn)) return STATUS_WORDS[turn.status];
    return turn.objects ? "objected" : "accepted";
  });
  return ["objected", "accepted", ...Object.values(STATUS_WORDS)]
    .map((word) => [words.filter((each) => each === word).length, word])
    .filter(([amount]) => amount !== 0)
    .map((pair) => pair.join(" "))
    .join(" · ");
}

interface LayoutProps {
  seats: SeatLook[];
  turns: Turn[];
  chosen: string | undefined;
  onChoose(seat: string | undefined): void;
}

/** A lone turn at reading width, under that of any lead that failed before it. */
function SeatStack({ seats, turns }: LayoutProps) {
  const { led } = useRecord();
  return (
    <div className="column seat-stack">
      {turns.map((turn) => {
        const seat = seats.find(({ label }) => label === turn.seat);
        return (
          seat && <TurnCard key={turn.id} turn={turn} seat={seat} leads={isLeadTurn(led, turn)} />
        );
      })}
    </div>
  );
}

function SeatColumns({ seats, turns, chosen, onChoose }: LayoutProps) {
  return (
    <div className="seat-columns" data-expanded={chosen}>
      {seats.map((seat) => {
        const turn = turns.find((each) => each.seat === seat.label);
        if (turn && chosen && chosen !== seat.label) {
          return <FoldedSeat key={seat.label} seat={seat} onExpand={onChoose} />;
        }
        if (!turn) return !chosen && <EmptySeat key={seat.label} seat={seat} />;
        return (
          <TurnCard
            key={seat.label}
            turn={turn}
            seat={seat}
            expanded={chosen === seat.label}
            onExpand={onChoose}
          />
        );
      })}
    </div>
  );
}

function FoldedSeat({ seat, onExpand }: { seat: SeatLook; onExpand(seat: string): void }) {
  return (
    <button
      type="button"
      className="folded-seat"
      data-hue={seat.hue}
      aria-expanded={false}
      aria-label={`Expand ${seat.name}, seat ${seat.label}`}
      onClick={() => onExpand(seat.label)}
    >
      <SeatBadge seat={seat} /> <span className="truncate">{describeSeat(seat)}</span>
    </button>
  );
}

/** Holds a lost seat's place, so that each model stays in its column from round to round. */
function EmptySeat({ seat }: { seat: SeatLook }) {
  return (
    <div className="empty-seat">
      <SeatName seat={seat} />
      <p className="hint">Not in this round.</p>
    </div>
  );
}

function SeatTabs({ seats, turns, chosen, onChoose }: LayoutProps) {
  const frame = useRef<HTMLDivElement>(null);
  const seated = seats.flatMap((seat) => {
    const turn = turns.find((each) => each.seat === seat.label);
    return turn ? [{ seat, turn }] : [];
  });
  const shown = seated.find(({ seat }) => seat.label === chosen) ?? seated[0];
  if (!shown) return null;
  const tabs = seated.map(({ seat, turn }) => ({
    value: seat.label,
    content: (
      <>
        <SeatBadge seat={seat} />{" "}
        <span className={seated.length > 3 ? "sr-only" : "truncate"}>{seat.name}</span>
        {turn.status === "failed" && <CircleAlert role="img" aria-label="failed" />}
        {turn.objects && <Hand role="img" aria-label="objects" className="caution" />}
      </>
    ),
  }));

  // The tabs stay in view far down a long turn, so choosing another seat scrolls back to the top.
  function choose(seat: string) {
    const start = frame.current?.getBoundingClientRect().top ?? 0;
    const tabsTop = frame.current?.firstElementChild?.getBoundingClientRect().top ?? 0;
    if (start < tabsTop && seat !== shown?.seat.label) frame.current?.scrollIntoView();
    onChoose(seat);
  }

  return (
    <div ref={frame} className="tabbed-seats">
      <Tabs
        label="Seats"
        className="seat-tabs"
        tabs={tabs}
        value={shown.seat.label}
        onChange={choose}
      >
        <TurnCard key={shown.turn.id} {...shown} />
      </Tabs>
    </div>
  );
}
