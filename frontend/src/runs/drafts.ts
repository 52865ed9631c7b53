// Where the words that are being written about a run are stored until they are sent.
import type { Run } from "../api/types";
import { PRIVATE } from "../auth/session";
import { forgetStored } from "../lib/storage";

export function runDraftKey(run: Run, kind: "steering" | "decision"): string {
  return `${prefixOf(run.chat_id)}${run.id}:${kind}`;
}

export function forgetRunDraftsOf(chatId: string): void {
  forgetStored(prefixOf(chatId));
}

function prefixOf(chatId: string): string {
  return `${PRIVATE}runs:${chatId}:`;
}
