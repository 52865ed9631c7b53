import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import type { Decision } from "../api/types";
import { stopAskingSeat } from "../composer/ask-seat";
import { draftChange, useCanChange } from "../composer/change-draft";
import { addToDraft } from "../composer/choices";
import { MAX_PRIOR_ART } from "../composer/limits";
import { focusComposer } from "../lib/focus";
import { chatQuery } from "../runs/chat-cache";
import { keepPriorArt, useKeptPriorArt } from "./kept";

/** Fills the composer with a change that carries out the decision. It sends nothing. */
export function CarryOut({ decision }: { decision: Decision }) {
  const { chat_id: chatId } = decision;
  // The chat's page has fetched it.
  const chat = useQuery({ ...chatQuery(chatId), enabled: false, select: ({ project }) => project });
  const others = useKeptPriorArt(chatId).filter(({ id }) => id !== decision.id);
  if (!useCanChange(chat.data)) return null;

  function fillComposer() {
    stopAskingSeat(chatId);
    draftChange(chatId, { patch: undefined });
    addToDraft(chatId, `Carry out this decision: ${decision.text}`);
    keepPriorArt(chatId, [decision, ...others].slice(0, MAX_PRIOR_ART));
    focusComposer();
  }

  return (
    <button type="button" className="button" onClick={fillComposer}>
      <GitBranch /> Carry out as a change
    </button>
  );
}
