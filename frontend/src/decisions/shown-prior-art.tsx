import { Link } from "wouter";
import type { Decision } from "../api/types";
import { formatDate } from "../lib/format";
import { Outcome } from "./outcome";
import "./prior-art.css";

export default function ShownPriorArt({ decisions }: { decisions: Decision[] }) {
  return (
    <div className="prior-art-card">
      <p className="hint">Earlier decisions that the council read</p>
      <ul aria-label="Earlier decisions that the council read">
        {decisions.map(({ id, chat_id, question, outcome, text, created_at }) => (
          <li key={id} className="prior-art-words">
            <Link
              to={`/chat/${chat_id}`}
              className="prior-art-question truncate"
              dir="auto"
              title={question}
            >
              {question}
            </Link>
            <p className="verbatim">
              <Outcome outcome={outcome} /> <span className="hint">{formatDate(created_at)}</span>{" "}
              <bdi>{text}</bdi>
            </p>
          </li>
        ))}
      </ul>
    </div>
  );
}
