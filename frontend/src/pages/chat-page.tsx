import { useCallback, useRef, useState } from "react";
import { useSearch } from "wouter/use-browser-location";
import { useModels } from "../api/queries";
import type { Run } from "../api/types";
import { useOpenGuestChat } from "../chats/guest-chat";
import { useGuestChatListing } from "../chats/guest-chat-list";
import { LostChatNotice } from "../chats/lost-chat";
import { SaveOffer } from "../chats/save-offer";
import { draftAgain } from "../composer/ask-again";
import { Composer } from "../composer/composer";
import { useChat } from "../runs/use-chat";
import { useEarlier } from "../runs/use-earlier";
import { Thread } from "../thread/thread";
import { Loading } from "../ui/message-page";
import { MissingChatPage, ServerErrorPage } from "./error-pages";
import "./chat-page.css";

export function ChatPage({ chatId }: { chatId: string }) {
  const { chat, lost, missing, error, refetch, activeRunId, connected } = useChat(chatId);
  const models = useModels().data?.models;
  const found = new URLSearchParams(useSearch()).get("found");
  const earlier = useEarlier(chat, found);
  const [compacting, setCompacting] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const askAgain = useCallback((run: Run) => {
    draftAgain(run);
    field.current?.focus();
  }, []);
  useOpenGuestChat(chat);
  useGuestChatListing(chatId, lost || missing ? "gone" : chat);
  if (missing) return <MissingChatPage chatId={chatId} />;
  if (!chat && error) return <ServerErrorPage error={error} onRetry={refetch} />;
  if (!chat) return <Loading label="Loading the chat" />;

  const title = chat.title || "New chat";
  return (
    <>
      <title>{`${title} · AI RoundTable`}</title>
      <h1 className="sr-only">{title}</h1>
      <Thread
        runs={chat.runs}
        earlier={earlier}
        models={models}
        decisions={chat.decisions}
        compaction={chat.compaction}
        compacting={compacting}
        owned
        found={earlier?.seeking ? null : found}
        reconnecting={!connected}
        onAskAgain={lost ? undefined : askAgain}
      />
      <div className="chat-dock">
        {lost && <LostChatNotice chatId={chat.id} />}
        {!lost && !chat.saved && <SaveOffer chatId={chat.id} />}
        <Composer
          mode={chat.mode}
          chatId={chat.id}
          savedNote={chat.context_note}
          project={chat.project}
          activeRunId={activeRunId}
          starting={chat.runs.some(({ status, turns }) => status === "running" && !turns.length)}
          waiting={chat.runs.find(({ status }) => status === "waiting")}
          lost={lost}
          fieldRef={field}
          onCompacting={setCompacting}
        />
      </div>
    </>
  );
}
