import { Compass } from "lucide-react";
import type { Steering } from "../api/types";
import "./steering-note.css";

export function SteeringNote({ steering }: { steering: Steering }) {
  if (!steering.note) return null;
  return (
    <figure className="column steering-note">
      <figcaption className="hint">
        <Compass /> <span>Steering note from {steering.author}</span>
      </figcaption>
      <blockquote className="own-words verbatim" dir="auto">
        {steering.note}
      </blockquote>
    </figure>
  );
}
