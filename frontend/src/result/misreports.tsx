import { ChevronRight, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Misreport } from "../api/types";
import { Conflict, SeatWords } from "./conflict";
import { describeMisreports } from "./standing";
import "./misreports.css";

/** It stands above the answer, since a reader who goes no further must still learn of it. */
export function Misreports({ misreports }: { misreports: Misreport[] }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="misreports" data-place="misreports">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <TriangleAlert />
        <span>
          <strong>{describeMisreports(misreports)}</strong>, as the checker reads it.{" "}
          <span className="misreports-action">Compare the words</span>
        </span>
        <ChevronRight className="chevron" />
      </button>
      {open && (
        <ul>
          {misreports.map(({ passage_id, conflicts_with, reason }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
            <li key={index}>
              <Conflict passageIds={conflicts_with}>
                {passage_id && <SeatWords passageId={passage_id} />}
              </Conflict>
              {reason && (
                <p className="hint">
                  The checker: <bdi>{reason}</bdi>
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
