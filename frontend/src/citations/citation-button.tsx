import { createContext, use } from "react";
import { describeSeat } from "../seats/seat-badge";
import { leadsTo } from "./leads-to";
import { findPassage, useRecord } from "./record";
import type { Departure } from "./spotlight";
import "./citations.css";

/** False in a copy of the open chat, where a jump would land in the original too. */
export const CitationsJump = createContext(true);

interface Props {
  passageId: string;
  from: Departure["from"];
  /** Something the reader should know about this citation. */
  remark?: string;
}

export function CitationButton({ passageId, from, remark }: Props) {
  const passage = findPassage(useRecord(), passageId);
  if (!passage) return <span className="citation">{passageId}</span>;

  const { seat, stage } = passage;
  if (!use(CitationsJump)) {
    return (
      <span className="citation" data-hue={seat.hue}>
        <b>{seat.label}</b> {passageId}
      </span>
    );
  }
  return (
    <button
      type="button"
      className="citation"
      data-hue={seat.hue}
      aria-label={`${seat.label} ${passageId}: ${describeSeat(seat)}, ${stage.title}`}
      {...leadsTo(passageId, from, { passage, remark })}
    >
      <b>{seat.label}</b> {passageId}
      {remark && "*"}
    </button>
  );
}
