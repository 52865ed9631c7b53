import { LoaderCircle, MessagesSquare, ScrollText } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useChatList } from "../api/queries";
import { MODE_NAMES } from "../runs/progress";
import "./chat-list.css";

const MODE_ICONS = { regular: MessagesSquare, auditable: ScrollText };

export function ChatList({ onChoose }: { onChoose?(): void }) {
  const [openPath] = useLocation();
  const { data, error, hasNextPage, fetchNextPage } = useChatList();
  // A chat has no title until its first question is accepted, and nothing to show either.
  const chats = data?.pages.flatMap((page) => page.items).filter((chat) => chat.title);

  return (
    <nav className="chat-list" aria-label="Your chats">
      <p className="eyebrow">Recent</p>
      {chats?.length === 0 && <p className="hint">Your chats will be saved here.</p>}
      {error && !chats && <p className="hint">Your chats could not be loaded.</p>}
      <ul>
        {chats?.map(({ id, title, mode, running }) => {
          const Icon = MODE_ICONS[mode];
          const path = `/chat/${id}`;
          return (
            <li key={id}>
              <Link
                to={path}
                aria-current={path === openPath && "page"}
                title={title}
                onClick={onChoose}
              >
                <Icon role="img" aria-label={MODE_NAMES[mode]} />
                <span className="truncate">{title}</span>
                {running && <LoaderCircle className="spin" role="img" aria-label="Running" />}
              </Link>
            </li>
          );
        })}
      </ul>
      {hasNextPage && (
        <button type="button" className="button quiet" onClick={() => fetchNextPage()}>
          Show older chats
        </button>
      )}
    </nav>
  );
}
