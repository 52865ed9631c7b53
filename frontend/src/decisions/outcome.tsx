import { Check, PenLine, X } from "lucide-react";
import type { Decision } from "../api/types";
import "./outcome.css";

export const OUTCOMES = {
  accept: { Icon: Check, verb: "Accept", done: "Accepted", ask: "What will you do, and why?" },
  modify: { Icon: PenLine, verb: "Modify", done: "Modified", ask: "What will you do differently?" },
  reject: { Icon: X, verb: "Reject", done: "Rejected", ask: "Why not, and what will you do?" },
};

export function Outcome({ outcome }: Pick<Decision, "outcome">) {
  const { Icon, done } = OUTCOMES[outcome];
  return (
    <span className="outcome" data-outcome={outcome}>
      <Icon />
      {done}
    </span>
  );
}
