import { use } from "react";
import type { Tally } from "../api/types";
import { CitationButton, CitationsJump } from "../citations/citation-button";
import { leadsTo } from "../citations/leads-to";
import { findPassage, useRecord } from "../citations/record";
import { sawProposalFirst } from "../runs/leading";
import { describeSeat } from "../seats/seat-badge";
import { changedAnswer, type Lane, lanesOf, type TallySeat } from "./tally";
import "./tally-view.css";

const PASSAGE_ID = /\b(T\d+\.\d+)\b/;
const MOMENTS = { first: "Alone", last: "At the end" };
/** The room between the lines of two seats in one lane, as a part of the lane's height. */
const LINE_GAP = 0.13;

/** Where the seats stood on the question itself, in one line and one picture. */
export function TallyView({ tally }: { tally: Tally }) {
  const { proposer } = useRecord();
  const lanes = lanesOf(tally, proposer);
  const line = tally.line.replace(` ${MOMENTS.last}:`, `\n${MOMENTS.last}:`);
  return (
    <figure className="tally" data-place="tally" aria-label="Where the seats stood">
      <figcaption>
        {line.split(PASSAGE_ID).map((piece, index) =>
          // biome-ignore lint/suspicious/noArrayIndexKey: the pieces never move
          index % 2 ? <CitationButton key={index} passageId={piece} from="brief" /> : piece,
        )}
      </figcaption>
      <div
        className="tally-picture"
        style={{ gridTemplateRows: `auto repeat(${lanes.length}, 1fr)` }}
      >
        <p className="eyebrow tally-moments" aria-hidden>
          <span>{MOMENTS.first}</span> <span>{MOMENTS.last}</span>
        </p>
        {lanes.map((lane, row) => (
          <div key={lane.answer ?? ""} className="tally-lane" style={{ gridRow: row + 2 }}>
            <p data-unknown={lane.answer === null || undefined}>
              <bdi>{lane.answer ?? "Not known"}</bdi>
            </p>
            <Seats lane={lane} moment="first" />
            <Seats lane={lane} moment="last" />
          </div>
        ))}
        <Paths seats={lanes.flatMap(({ first }) => first)} lanes={lanes} />
      </div>
    </figure>
  );
}

/** Each seat leads to the passage that shows its answer at that moment. */
function Seats({ lane, moment }: { lane: Lane; moment: keyof typeof MOMENTS }) {
  const record = useRecord();
  const jumps = use(CitationsJump);
  return (
    <span className="tally-seats" data-moment={moment}>
      {lane[moment].map(({ seat: label, passage_ids }) => {
        const seat = record.seats.find((each) => each.label === label);
        const passages = passage_ids.flatMap((id) => findPassage(record, id) ?? []);
        const passage =
          moment === "first" ? passages.find(({ turn }) => turn.round === 0) : passages.at(-1);
        const who = `Seat ${label}${seat ? `, ${describeSeat(seat)}` : ""}`;
        const when = sawProposalFirst(label, record.proposer)
          ? "Saw the proposal first. Then"
          : MOMENTS[moment];
        const look = {
          className: "seat-badge",
          "data-hue": seat?.hue,
          "aria-label": `${who}. ${when}: ${lane.answer ?? "not known"}`,
        };
        return passage && jumps && lane.answer !== null ? (
          <button
            key={label}
            type="button"
            {...look}
            {...leadsTo(passage.id, "brief", { passage, remark: undefined })}
          >
            {label}
          </button>
        ) : (
          <span key={label} role="img" {...look}>
            {label}
          </span>
        );
      })}
    </span>
  );
}

/** A line for each seat, from its first answer to its last. One unit of height is one lane. */
function Paths({ seats, lanes }: { seats: TallySeat[]; lanes: Lane[] }) {
  const { seats: looks } = useRecord();
  const rowOf = (answer: string | null) => lanes.findIndex((lane) => lane.answer === answer);

  function heightOf(seat: TallySeat, moment: keyof typeof MOMENTS): number {
    const row = rowOf(seat[moment]);
    const other = moment === "first" ? "last" : "first";
    // Ordered by where their other ends are, so that lines do not cross needlessly.
    const together =
      lanes[row]?.[moment].toSorted((a, b) => rowOf(a[other]) - rowOf(b[other])) ?? [];
    return row + 0.5 + (together.indexOf(seat) - (together.length - 1) / 2) * LINE_GAP;
  }

  return (
    <div className="tally-paths">
      <svg viewBox={`0 0 2 ${lanes.length}`} preserveAspectRatio="none" aria-hidden="true">
        {seats.map((seat) => {
          const [from, to] = [heightOf(seat, "first"), heightOf(seat, "last")];
          return (
            <path
              key={seat.seat}
              d={`M0 ${from} C1 ${from} 1 ${to} 2 ${to}`}
              data-hue={looks.find(({ label }) => label === seat.seat)?.hue}
              data-moved={changedAnswer(seat) || undefined}
              data-unknown={seat.first === null || seat.last === null || undefined}
            />
          );
        })}
      </svg>
    </div>
  );
}
