import type { Mode, NewEstimate } from "../api/types";
import { attachmentIdsOf, isBusy, type Tray } from "../attachments/tray";
import { useMeter } from "../context/use-meter";
import type { Setup } from "./setup";
import { useEstimate } from "./use-estimate";

interface Options {
  request: Setup & Pick<NewEstimate, "about_turn" | "prior_art_ids">;
  mode: Mode;
  chatId: string | undefined;
  tray: Tray;
  draft: string;
  note: string;
  savedNote: string | undefined;
  /** Whether the server would refuse the draft and its note for their length. */
  tooLong: boolean;
  enabled: boolean;
  starting: boolean;
}

/** Asks for one estimate of all that the composer holds. The price and the ring both show it. */
export function useForecast(options: Options) {
  const { request, mode, tray, draft, note, tooLong, enabled, starting } = options;
  const chatId = options.chatId ?? tray.chat?.id;
  const attachment_ids = attachmentIdsOf(tray);
  // The server has a note only once it is sent, so what is new in it counts as part of the question.
  const newInNote = note.replace(options.savedNote ?? tray.chat?.context_note ?? "", "");
  const forecast = useEstimate({
    request: {
      ...request,
      ...(chatId ? { chat_id: chatId } : { mode }),
      attachment_ids,
      question: tooLong ? "" : newInNote + draft,
    },
    enabled,
    partial: tooLong || isBusy(tray),
    starting,
  });
  const meter = useMeter(chatId, forecast.estimate?.context, {
    model: request.models,
    rounds: request.rounds,
    web_search: request.web_search,
    attachment_id: attachment_ids,
  });
  return { forecast, meter };
}
