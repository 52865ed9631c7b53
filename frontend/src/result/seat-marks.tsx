import { Check, CheckCheck, CircleDot, Minus, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Brief, BriefItem, Standing } from "../api/types";
import { useRecord } from "../citations/record";
import { describeStanding, LED_MARKS, MARKS, type Mark, markOf, marksIn } from "./marks";
import { claimsOf } from "./standing";
import "./seat-marks.css";

/** Each mark has its own sign. Its colour only says whose it is. */
const SIGNS: Record<Mark, ReactNode> = {
  throughout: <CheckCheck />,
  for: <Check />,
  began: <CircleDot />,
  firstSide: "1st",
  otherSide: "2nd",
  against: <X />,
  withdrew: <Undo2 />,
  silent: <Minus />,
  unknown: "?",
};

export function SeatMarks({ item }: { item: BriefItem }) {
  return (
    <span className="seat-marks">
      {item.standing.map((standing) => (
        <SeatMark key={standing.seat} standing={standing} section={item.section} />
      ))}
    </span>
  );
}

function SeatMark({ standing, section }: { standing: Standing; section: BriefItem["section"] }) {
  const { seats, proposer } = useRecord();
  const seat = seats.find(({ label }) => label === standing.seat);
  const mark = markOf(standing, section);
  const name = `Seat ${standing.seat}. ${describeStanding(standing, section, proposer)}`;
  return (
    <span
      className="seat-mark"
      role="img"
      aria-label={name}
      title={name}
      data-hue={seat?.hue}
      data-mark={mark}
    >
      <b>{standing.seat}</b>
      {SIGNS[mark]}
    </span>
  );
}

export function MarksLegend({ brief }: { brief: Brief }) {
  const words = useRecord().led ? LED_MARKS : MARKS;
  const marks = marksIn(claimsOf(brief));
  if (marks.length === 0) return null;
  return (
    <div className="marks-legend">
      <ul aria-label="What each seat's mark means">
        {marks.map((mark) => (
          <li key={mark}>
            <span className="seat-mark" data-mark={mark} aria-hidden>
              {SIGNS[mark]}
            </span>{" "}
            {words[mark]}
          </li>
        ))}
      </ul>
      {brief.standing_by === "record" && (
        <p>No model read who stands where. The marks show only what the record proves.</p>
      )}
    </div>
  );
}
