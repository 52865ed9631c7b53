import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient } from "../api/queries";
import type { Chat, Mode, Run } from "../api/types";
import { announceRun, refreshChat } from "../runs/chat-cache";
import { forgetUnsentNote } from "./choices";

export interface Question {
  mode: Mode;
  note: string;
  question: string;
  models: string[];
  rounds: number;
}

/** A send whose answer never came. Repeating it must find the run, not pay for a second one. */
interface Attempt {
  fingerprint: string;
  idempotencyKey: string;
  newChat?: Chat;
}

export function useSend(chatId: string | undefined, savedNote: string | undefined) {
  const unanswered = useRef<Attempt>(undefined);

  async function send(asked: Question): Promise<Run> {
    const fingerprint = JSON.stringify(asked);
    if (unanswered.current?.fingerprint !== fingerprint) {
      unanswered.current = { fingerprint, idempotencyKey: randomKey() };
    }
    const attempt = unanswered.current;
    const { mode, note, ...body } = asked;

    let id = chatId;
    if (id === undefined) {
      attempt.newChat ??= await createChat(mode, note);
      id = attempt.newChat.id;
    } else if (note !== savedNote) {
      await saveNote(id, note);
    }
    return dataOf(
      api.POST("/api/v1/chats/{chat_id}/runs", {
        params: { path: { chat_id: id }, header: { "Idempotency-Key": attempt.idempotencyKey } },
        body,
      }),
    );
  }

  return useMutation({
    mutationFn: send,
    onSuccess(run) {
      const newChat = unanswered.current?.newChat;
      unanswered.current = undefined;
      if (newChat) queryClient.setQueryData(keys.chat(newChat.id), newChat);
      announceRun(run);
    },
    onError(error) {
      if (hasCode(error, "UNREACHABLE")) return;
      const newChat = unanswered.current?.newChat;
      unanswered.current = undefined;
      if (newChat) discard(newChat);
      // A refusal often means that this page is behind: another tab's run, a retired model, or
      // hits spent elsewhere.
      if (chatId) refreshChat(chatId);
      for (const queryKey of [keys.models, keys.me])
        void queryClient.invalidateQueries({ queryKey });
    },
  });
}

function createChat(mode: Mode, note: string): Promise<Chat> {
  return dataOf(api.POST("/api/v1/chats", { body: { mode, context_note: note } }));
}

async function saveNote(chatId: string, note: string): Promise<void> {
  const { context_note } = await dataOf(
    api.PATCH("/api/v1/chats/{chat_id}", {
      params: { path: { chat_id: chatId } },
      body: { context_note: note },
    }),
  );
  queryClient.setQueryData<Chat>(keys.chat(chatId), (chat) => chat && { ...chat, context_note });
  forgetUnsentNote(chatId);
}

function discard(chat: Chat): void {
  // If this fails, an empty chat remains, which no list shows.
  api.DELETE("/api/v1/chats/{chat_id}", { params: { path: { chat_id: chat.id } } }).catch(() => {});
}

/** A page on plain HTTP has no `crypto.randomUUID`. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
