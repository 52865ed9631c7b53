import type { Decision } from "../api/types";
import { formatDate } from "../lib/format";
import { plainText } from "../map/plain-text";
import { Outcome } from "./outcome";
import "./prior-art.css";

/** What the council reads of a decision, beside its question. */
export function PriorArtWords({ decision }: { decision: Decision }) {
  const { outcome, created_at, text } = decision;
  const answer = plainText(decision.answer);
  return (
    <>
      <span className="prior-art-text" title={answer}>
        <span className="hint">Answer</span> <bdi>{answer}</bdi>
      </span>{" "}
      <span className="prior-art-text verbatim" title={text}>
        <Outcome outcome={outcome} /> <span className="hint">{formatDate(created_at)}</span>{" "}
        <bdi>{text}</bdi>
      </span>
    </>
  );
}
