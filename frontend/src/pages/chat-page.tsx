import { useState } from "react";
import { isRefusal } from "../api/errors";
import { useModels } from "../api/queries";
import { useOpenGuestChat } from "../chats/guest-chat";
import { SaveOffer } from "../chats/save-offer";
import { Composer } from "../composer/composer";
import { useChat } from "../runs/use-chat";
import { Thread } from "../thread/thread";
import { Loading } from "../ui/message-page";
import { MissingChatPage, ServerErrorPage } from "./error-pages";
import "./chat-page.css";

export function ChatPage({ chatId }: { chatId: string }) {
  const { chat, error, refetch, activeRunId, connected } = useChat(chatId);
  const models = useModels().data?.models;
  const [compacting, setCompacting] = useState(false);
  useOpenGuestChat(chat);
  if (isRefusal(error)) return <MissingChatPage />;
  if (!chat && error) return <ServerErrorPage error={error} onRetry={refetch} />;
  if (!chat) return <Loading label="Loading the chat" />;

  const title = chat.title || "New chat";
  return (
    <>
      <title>{`${title} · AI RoundTable`}</title>
      <h1 className="sr-only">{title}</h1>
      <Thread
        runs={chat.runs}
        models={models}
        decisions={chat.decisions}
        compaction={chat.compaction}
        compacting={compacting}
        owned
        reconnecting={!connected}
      />
      <div className="chat-dock">
        {!chat.saved && <SaveOffer chatId={chat.id} />}
        <Composer
          mode={chat.mode}
          chatId={chat.id}
          savedNote={chat.context_note}
          activeRunId={activeRunId}
          starting={chat.runs.some(({ status, turns }) => status === "running" && !turns.length)}
          waiting={chat.runs.some(({ status }) => status === "waiting")}
          onCompacting={setCompacting}
        />
      </div>
    </>
  );
}
