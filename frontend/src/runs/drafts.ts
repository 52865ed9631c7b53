// Where words for a chat's runs are stored until the server is known to have them.
import type { Run } from "../api/types";
import { PRIVATE } from "../auth/session";
import { forgetStored } from "../lib/storage";

export function runDraftKey(run: Run, kind: "steering" | "answers" | "decision"): string {
  return `${prefixOf(run.chat_id)}${run.id}:${kind}`;
}

/** For a question that was sent and got no answer. There is no chat on the first page. */
export function attemptKey(chatId = "new"): string {
  return `${prefixOf(chatId)}attempt`;
}

/** For the one seat that the next question goes to. */
export function askedSeatKey(chatId = "new"): string {
  return `${prefixOf(chatId)}asked-seat`;
}

/** For the options of the change that the next question starts. */
export function changeDraftKey(chatId = "new"): string {
  return `${prefixOf(chatId)}change`;
}

export function forgetRunDraftsOf(chatId: string): void {
  forgetStored(prefixOf(chatId));
}

function prefixOf(chatId: string): string {
  return `${PRIVATE}runs:${chatId}:`;
}
