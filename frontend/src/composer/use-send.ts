import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { api, dataOf, withoutHistory } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import type { Chat, Mode, Run } from "../api/types";
import {
  attachmentIdsOf,
  emptyTray,
  markExpired,
  updateHoldingChat,
  whenUploaded,
} from "../attachments/tray";
import { whileUserStays } from "../auth/session";
import { createChat, discardIfUnasked } from "../chats/unasked-chat";
import { dropPriorArt, dropRefusedPriorArt } from "../decisions/kept";
import { randomKey } from "../lib/random-key";
import { parseList, readStored, writeStored } from "../lib/storage";
import { announceRun, refreshChat } from "../runs/chat-cache";
import { attemptKey } from "../runs/drafts";
import { stopAskingSeat } from "./ask-seat";
import { dropChangeDraft } from "./change-draft";
import { forgetUnsentNote, readDraft, writeDraft } from "./choices";
import { CHANGE, DIRECT } from "./protocols";
import type { Setup } from "./setup";

interface Question extends Setup {
  mode: Mode;
  note: string;
  question: string;
  prior_art_ids: string[];
  about_turn: string | null;
  implementers?: number;
  patch?: string;
}

/** A send whose answer never came. Repeating it must find the run, not pay for a second one. */
interface Attempt {
  fingerprint: string;
  idempotencyKey: string;
  newChat?: Chat;
  /** Whether the new chat was made for its files, which a refusal must not cost. */
  holdsFiles?: boolean;
}

export function useSend(chatId: string | undefined, savedNote: string | undefined) {
  const unanswered = useRef<Attempt>(undefined);
  // `isPending` is true only from the next render, and a second press can come before that.
  const sending = useRef(false);
  // It is stored too, because a reload is what people try when the server does not answer.
  const key = attemptKey(chatId);

  function settle(): Attempt | undefined {
    const attempt = unanswered.current;
    unanswered.current = undefined;
    writeStored(key, null);
    return attempt;
  }

  async function send(asked: Question): Promise<Run> {
    const stay = whileUserStays();
    const tray = await whenUploaded(chatId);
    // Signing out ends the uploads too, and the question must not then go as a guest's.
    stay.throwIfAborted();
    const request = { ...asked, attachment_ids: attachmentIdsOf(tray) };
    const fingerprint = JSON.stringify(request);
    if (unanswered.current?.fingerprint !== fingerprint) {
      const [stored] = (parseList(readStored(key)) ?? []) as (Attempt | null)[];
      unanswered.current =
        stored?.fingerprint === fingerprint ? stored : { fingerprint, idempotencyKey: randomKey() };
    }
    const attempt = unanswered.current;
    const { mode, note, ...body } = request;

    let id = chatId;
    if (tray.chat) {
      id = tray.chat.id;
      attempt.holdsFiles = true;
      attempt.newChat = note === tray.chat.context_note ? tray.chat : await saveNote(id, note);
      updateHoldingChat(attempt.newChat);
    } else if (id === undefined) {
      attempt.newChat ??= await createChat(mode, note);
      id = attempt.newChat.id;
    } else if (note !== savedNote) {
      await saveNote(id, note);
    }
    writeStored(key, JSON.stringify([attempt]));
    return dataOf(
      api.POST("/api/v1/chats/{chat_id}/runs", {
        params: { path: { chat_id: id }, header: { "Idempotency-Key": attempt.idempotencyKey } },
        body: { ...body, origin: "web" },
      }),
    ).catch((error: Error) => {
      throw dropRefusedPriorArt(chatId, asked.prior_art_ids, error);
    });
  }

  /** Where a refusal is about a file that has expired, it says which. */
  async function sendOrExplain(asked: Question): Promise<Run> {
    try {
      return await send(asked);
    } catch (error) {
      if (hasCode(error, "UNKNOWN_ATTACHMENT") || hasCode(error, "NOT_FOUND")) {
        await markExpired(chatId);
        await whenUploaded(chatId);
      }
      throw error;
    }
  }

  const mutation = useMutation({
    mutationFn: sendOrExplain,
    onSuccess(run, { question, prior_art_ids }) {
      const newChat = settle()?.newChat;
      if (newChat) queryClient.setQueryData(keys.chat(newChat.id), newChat);
      // During a slow send, another question may have been begun in a second tab or a second visit.
      if (readDraft(chatId) === question) writeDraft(chatId, "");
      dropPriorArt(chatId, prior_art_ids);
      emptyTray(chatId);
      if (run.protocol === DIRECT.id) stopAskingSeat(chatId);
      if (run.protocol === CHANGE.id) dropChangeDraft(chatId);
      announceRun(run);
    },
    onError(error) {
      // A database can be lost just after it has stored the run.
      if (hasCode(error, "UNREACHABLE") || hasCode(error, "DATABASE_UNAVAILABLE")) return;
      const { newChat, holdsFiles } = settle() ?? {};
      if (newChat && !holdsFiles) void discardIfUnasked(newChat.id);
      // A refusal often means that this page is behind: another tab's run, a retired model, or
      // hits spent elsewhere.
      if (chatId) refreshChat(chatId);
      for (const queryKey of [keys.models, keys.roster, keys.me, keys.priorArt])
        void queryClient.invalidateQueries({ queryKey });
    },
    onSettled() {
      sending.current = false;
    },
  });

  const mutate: typeof mutation.mutate = (...given) => {
    if (sending.current) return;
    sending.current = true;
    mutation.mutate(...given);
  };
  return { ...mutation, mutate };
}

async function saveNote(chatId: string, note: string): Promise<Chat> {
  const saved = await dataOf(
    api.PATCH("/api/v1/chats/{chat_id}", {
      params: withoutHistory(chatId),
      body: { context_note: note },
    }),
  );
  const { context_note } = saved;
  queryClient.setQueryData<Chat>(keys.chat(chatId), (chat) => chat && { ...chat, context_note });
  forgetUnsentNote(chatId);
  return saved;
}
