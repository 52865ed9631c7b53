import { createContext, use } from "react";
import { describeSeat } from "../seats/seat-badge";
import { hidePreview, showPreview } from "./preview-state";
import { findSource, useSources } from "./sources";
import { type Departure, depart } from "./spotlight";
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
  const source = findSource(useSources(), passageId);
  if (!source) return <span className="citation">{passageId}</span>;

  const { seat, stage } = source;
  if (!use(CitationsJump)) {
    return (
      <span className="citation" data-hue={seat.hue}>
        <b>{seat.label}</b> {passageId}
      </span>
    );
  }
  const show = (anchor: HTMLElement) => showPreview({ anchor, source, remark });
  return (
    <button
      type="button"
      className="citation"
      data-hue={seat.hue}
      data-place={passageId}
      aria-label={`${seat.label} ${passageId}: ${describeSeat(seat)}, ${stage.title}`}
      onPointerEnter={(event) => event.pointerType !== "touch" && show(event.currentTarget)}
      onPointerLeave={() => hidePreview({ linger: true })}
      onFocus={({ currentTarget }) =>
        currentTarget.matches(":focus-visible") && show(currentTarget)
      }
      onBlur={() => hidePreview()}
      onClick={(event) => {
        hidePreview();
        depart(event.currentTarget, from, passageId);
      }}
    >
      <b>{seat.label}</b> {passageId}
      {remark && "*"}
    </button>
  );
}
