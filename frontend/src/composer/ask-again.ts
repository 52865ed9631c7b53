import type { Run } from "../api/types";
import { addAttachments } from "../attachments/tray";
import { keepPriorArt } from "../decisions/kept";
import { addToDraft, chooseAsIn } from "./choices";

/** Fills the composer as it was for `run`. It sends nothing: a seat may need changing first. */
export function draftAgain(run: Run): void {
  addToDraft(run.chat_id, run.question);
  addAttachments(run.chat_id, run.attachments);
  if (run.prior_art.length > 0) keepPriorArt(run.chat_id, run.prior_art);
  chooseAsIn(run);
}
