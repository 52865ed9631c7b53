import type { Turn } from "../api/types";
import "./adjustments.css";

/** How a model was asked otherwise than planned, so that its provider would take the request. */
export function Adjustments({ adjustments }: Pick<Turn, "adjustments">) {
  if (adjustments.length === 0) return null;
  return (
    <ul className="adjustments hint" aria-label="Changes to the request">
      {adjustments.map(({ feature, message }) => (
        <li key={feature}>{message}</li>
      ))}
    </ul>
  );
}
