import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Decision } from "../api/types";
import { MAX_PRIOR_ART } from "../composer/limits";
import type { Keeping } from "./prior-art";
import { PriorArtWords } from "./prior-art-words";
import "./prior-art.css";

interface Props extends Keeping {
  offered: Decision[];
  summary: string;
}

/** An offer is one line until it is opened. What is kept shows either way. */
export default function PriorArtOffer({ offered, summary, kept, onKeep, onRemoved }: Props) {
  const [open, setOpen] = useState(false);
  const shown = open ? offered : [];
  const rows = [...kept.filter((decision) => !has(shown, decision)), ...shown];

  function toggle(decision: Decision) {
    if (!has(kept, decision)) return onKeep([...kept, decision]);
    onKeep(kept.filter(({ id }) => id !== decision.id));
    if (!has(shown, decision)) onRemoved();
  }

  return (
    <section className="disclosure prior-art" aria-label="Earlier decisions">
      {offered.length > 0 && (
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" /> {summary}
        </button>
      )}
      {rows.length > 0 && (
        <div className="prior-art-card">
          <p className="hint">
            The council reads those that you tick
            {rows.length > MAX_PRIOR_ART && `, up to ${MAX_PRIOR_ART}`}.
          </p>
          {rows.map((decision) => (
            <label key={decision.id}>
              <input
                type="checkbox"
                checked={has(kept, decision)}
                disabled={kept.length >= MAX_PRIOR_ART && !has(kept, decision)}
                onChange={() => toggle(decision)}
              />
              <span className="prior-art-words">
                <span className="prior-art-question truncate" dir="auto" title={decision.question}>
                  {decision.question}
                </span>{" "}
                <PriorArtWords decision={decision} />
              </span>
            </label>
          ))}
        </div>
      )}
    </section>
  );
}

function has(decisions: Decision[], { id }: Decision): boolean {
  return decisions.some((each) => each.id === id);
}
