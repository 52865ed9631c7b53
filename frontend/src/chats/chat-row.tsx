import {
  CirclePause,
  Ellipsis,
  Link2,
  LoaderCircle,
  MessagesSquare,
  ScrollText,
} from "lucide-react";
import { lazy, memo } from "react";
import { Link } from "wouter";
import type { ChatSummary } from "../api/types";
import { MODE_NAMES } from "../runs/progress";
import { OnFirstClick } from "../ui/on-first-click";

const ChatMenu = lazy(() => import("./chat-menu"));

const MODE_ICONS = { regular: MessagesSquare, auditable: ScrollText };

export interface ChatAction {
  kind: "rename" | "export" | "delete";
  chat: ChatSummary;
}

interface Props {
  chat: ChatSummary;
  open: boolean;
  onChoose?(): void;
  onAction(action: ChatAction): void;
}

export const ChatRow = memo(function ChatRow({ chat, open, onChoose, onAction }: Props) {
  const Icon = MODE_ICONS[chat.mode];
  const trigger = (
    <button type="button" className="icon-button small" aria-label={`Options for ${chat.title}`}>
      <Ellipsis />
    </button>
  );

  return (
    <li className="chat-row">
      <Link
        to={`/chat/${chat.id}`}
        aria-current={open && "page"}
        title={chat.title}
        onClick={onChoose}
      >
        <Icon role="img" aria-label={MODE_NAMES[chat.mode]} />
        <span className="truncate" dir="auto">
          {chat.title}
        </span>
        {chat.shared && <Link2 role="img" aria-label="Shared" />}
        {chat.waiting && <CirclePause role="img" aria-label="Waiting for you" />}
        {chat.running && !chat.waiting && (
          <LoaderCircle className="spin" role="img" aria-label="Running" />
        )}
      </Link>
      <OnFirstClick trigger={trigger}>
        <ChatMenu trigger={trigger} onChoose={(kind) => onAction({ kind, chat })} />
      </OnFirstClick>
    </li>
  );
});
