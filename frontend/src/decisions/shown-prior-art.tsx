import { Link } from "wouter";
import type { Decision } from "../api/types";
import { PriorArtWords } from "./prior-art-words";
import "./prior-art.css";

export default function ShownPriorArt({ decisions }: { decisions: Decision[] }) {
  return (
    <div className="prior-art-card">
      <p className="hint">Earlier decisions that the council read</p>
      <ul aria-label="Earlier decisions that the council read">
        {decisions.map((decision) => (
          <li key={decision.id} className="prior-art-words">
            <Link
              to={`/chat/${decision.chat_id}`}
              className="prior-art-question truncate"
              dir="auto"
              title={decision.question}
            >
              {decision.question}
            </Link>
            <PriorArtWords decision={decision} />
          </li>
        ))}
      </ul>
    </div>
  );
}
