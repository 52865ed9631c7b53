import type { Steering } from "../api/types";
import { formatMoment } from "../lib/format";

const OUTCOMES = { accept: "accepted", modify: "sent back", reject: "rejected" };

/** How the person answered at a gate, if they have. */
export function AnswerNote({ subject, answer }: { subject: string; answer: Steering | undefined }) {
  if (!answer?.outcome) return null;
  const { outcome, author, created_at, note } = answer;
  return (
    <figure className="change-answer">
      <figcaption className="hint">
        {subject} was {OUTCOMES[outcome]} by {author},{" "}
        <time dateTime={created_at}>{formatMoment(created_at)}</time>
      </figcaption>
      {note && (
        <blockquote className="own-words verbatim" dir="auto">
          {note}
        </blockquote>
      )}
    </figure>
  );
}
