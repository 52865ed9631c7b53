import { Reply } from "lucide-react";
import { createContext, use } from "react";
import type { Turn } from "../api/types";
import { askSeat } from "../composer/ask-seat";

/** The chat whose composer takes the question. Undefined in a share, which has none. */
export const AskingIn = createContext<string | undefined>(undefined);

export function AskSeatButton({ turn }: { turn: Turn }) {
  const chatId = use(AskingIn);
  if (!chatId || turn.status === "streaming") return null;
  return (
    <button
      type="button"
      className="button quiet ask-seat"
      aria-label={`Ask this seat about turn ${turn.id}`}
      title="Ask this seat"
      onClick={() => askSeat(chatId, turn)}
    >
      <Reply /> <span>Ask this seat</span>
    </button>
  );
}
