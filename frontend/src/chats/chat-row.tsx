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
  kind: "rename" | "tags" | "export" | "delete";
  chat: ChatSummary;
}

interface Props {
  chat: ChatSummary;
  open: boolean;
  onChoose(): void;
  onTag(tag: string): void;
  onAction(action: ChatAction): void;
}

export const ChatRow = memo(function ChatRow({ chat, open, onChoose, onTag, onAction }: Props) {
  const { match, tags } = chat;
  const Icon = MODE_ICONS[chat.mode];
  const trigger = (
    <button type="button" className="icon-button small" aria-label={`Options for ${chat.title}`}>
      <Ellipsis />
    </button>
  );

  return (
    <li className="chat-row">
      <Link
        to={`/chat/${chat.id}${match ? `?found=${match.turn_id ?? match.run_id}` : ""}`}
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
        {match && (
          <span className="chat-excerpt" dir="auto">
            {match.excerpt}
          </span>
        )}
      </Link>
      <OnFirstClick trigger={trigger}>
        <ChatMenu trigger={trigger} onChoose={(kind) => onAction({ kind, chat })} />
      </OnFirstClick>
      {tags.length > 0 && (
        <div className="tags">
          {tags.map((tag) => (
            <button
              key={tag}
              type="button"
              className="tag"
              aria-label={`Filter by the tag ${tag}`}
              onClick={() => onTag(tag)}
            >
              <bdi className="truncate">{tag}</bdi>
            </button>
          ))}
        </div>
      )}
    </li>
  );
});
