import { Bot } from "lucide-react";
import type { Turn } from "../api/types";
import { RawOutputButton } from "../audit/owner-tools";

/** Marks the turn of a coding agent, and leads its owner to what the program wrote. */
export function AgentLine({ turn }: { turn: Turn }) {
  return (
    <p className="turn-agent">
      <span>
        <Bot /> Coding agent
      </span>
      <RawOutputButton turnId={turn.id} />
    </p>
  );
}
