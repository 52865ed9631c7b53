import type { Run } from "../api/types";
import { addAttachments } from "../attachments/tray";
import { keepPriorArt } from "../decisions/kept";
import { askSeatAsIn, stopAskingSeat } from "./ask-seat";
import { chooseCap } from "./cap";
import { draftChangeAsIn } from "./change-draft";
import { addToDraft, chooseWebSearch, rememberSeating } from "./choices";
import { chooseProcedure } from "./procedure";
import { protocolOf } from "./protocols";

/** Fills the composer as it was for `run`. It sends nothing: a seat may need changing first. */
export function draftAgain(run: Run): void {
  addToDraft(run.chat_id, run.question);
  addAttachments(run.chat_id, run.attachments);
  if (run.prior_art.length > 0) keepPriorArt(run.chat_id, run.prior_art);
  chooseWebSearch(run.web_search);
  chooseCap(run.max_cost_usd);
  // One seat must not replace the remembered council.
  if (protocolOf(run.protocol).solo) askSeatAsIn(run);
  else chooseCouncilOf(run);
}

function chooseCouncilOf(run: Run): void {
  // A run lists its seats by label, and a request in the order in which they lead.
  const seats = run.seats.toSorted(
    (one, other) => run.leads.indexOf(one.label) - run.leads.indexOf(other.label),
  );
  stopAskingSeat(run.chat_id);
  chooseProcedure(run);
  draftChangeAsIn(run);
  rememberSeating({
    models: seats.map(({ model }) => model),
    roles: seats.map(({ role }) => role?.id ?? null),
    template: run.template?.id ?? null,
  });
}
