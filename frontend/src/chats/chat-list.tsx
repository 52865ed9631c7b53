import { ListFilter, Search, SquarePen, X } from "lucide-react";
import { type Dispatch, lazy, type SetStateAction, useCallback, useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { MAX_TITLE_CHARS } from "../composer/limits";
import { isComposing } from "../lib/keyboard";
import { useSettled } from "../lib/use-settled";
import { OnDemand } from "../ui/on-demand";
import { type ChatAction, ChatRow } from "./chat-row";
import { groupByDate } from "./date-groups";
import { type Filters, useChatList } from "./queries";
import "./chat-list.css";
import "./tags.css";

const ChatDialog = lazy(() => import("./chat-dialog"));
const FilterBar = lazy(() => import("./filter-bar"));

const TYPING_PAUSE_MS = 200;

export interface Narrowing {
  /** What is in the search field. */
  typed: string;
  filters: Filters;
}

interface Props extends Narrowing {
  onNarrow: Dispatch<SetStateAction<Narrowing>>;
  onChoose(): void;
}

export function ChatList({ typed, filters, onNarrow, onChoose }: Props) {
  const [openPath] = useLocation();
  const search = useSettled(typed.trim(), TYPING_PAUSE_MS);
  const list = useChatList(search, filters);
  const filtered = Object.values(filters).some(Boolean);
  const [choosing, setChoosing] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const addTag = useCallback(
    (added: string) =>
      onNarrow(({ typed, filters }) => ({
        typed,
        filters: { ...filters, tag: [...new Set(filters.tag).add(added)] },
      })),
    [onNarrow],
  );
  // Held here, since a row is replaced when its chat moves to another day's group.
  const [action, setAction] = useState<ChatAction>();
  const newChat = useRef<HTMLAnchorElement>(null);
  // A chat has no title until its first question is accepted, and nothing to show either.
  const chats = list.data?.pages.flatMap((page) => page.items).filter((chat) => chat.title);
  const empty = chats?.length === 0 && !list.hasNextPage && !list.isPlaceholderData;

  return (
    <nav className="chat-list" aria-label="Your chats">
      <div className="chat-list-head">
        <Link ref={newChat} to="/" className="button" onClick={onChoose}>
          <SquarePen /> New chat
        </Link>
        <SearchField value={typed} onChange={(typed) => onNarrow({ typed, filters })} />
        <button
          ref={toggle}
          type="button"
          className="icon-button"
          aria-label="Filter your chats"
          aria-expanded={choosing}
          onClick={() => setChoosing(!choosing)}
        >
          <ListFilter />
        </button>
      </div>
      <OnDemand>
        {(choosing || filtered) && (
          <FilterBar
            open={choosing}
            filters={filters}
            toggle={toggle}
            onChange={(filters) => onNarrow({ typed, filters })}
          />
        )}
      </OnDemand>
      <div className="chat-groups">
        {groupByDate(chats ?? [], new Date()).map(([name, members]) => (
          <div key={name}>
            <p className="eyebrow" aria-hidden>
              {name}
            </p>
            <ul aria-label={name}>
              {members.map((chat) => (
                <ChatRow
                  key={chat.id}
                  chat={chat}
                  open={openPath === `/chat/${chat.id}`}
                  onChoose={onChoose}
                  onTag={addTag}
                  onAction={setAction}
                />
              ))}
            </ul>
          </div>
        ))}
        <p className="hint" aria-live="polite">
          {empty &&
            (filtered
              ? "No chat matches these filters."
              : search
                ? "No chat has those words."
                : "Your chats will be saved here.")}
          {list.error &&
            (!chats || list.isFetchNextPageError) &&
            `Your chats could not be loaded. ${list.error.message}`}
        </p>
        {list.hasNextPage && (
          <button
            type="button"
            className="button quiet"
            aria-disabled={list.isFetchingNextPage}
            onClick={() => list.isFetchingNextPage || list.fetchNextPage()}
          >
            Show older chats
          </button>
        )}
      </div>
      <OnDemand>
        {action && (
          <ChatDialog {...action} focusAfterDelete={newChat} onClose={() => setAction(undefined)} />
        )}
      </OnDemand>
    </nav>
  );
}

function SearchField({ value, onChange }: { value: string; onChange(value: string): void }) {
  const field = useRef<HTMLInputElement>(null);
  function clear() {
    onChange("");
    field.current?.focus();
  }

  return (
    <div className="chat-search">
      <Search />
      <input
        ref={field}
        className="field"
        aria-label="Search your chats"
        placeholder="Search"
        enterKeyHint="search"
        autoComplete="off"
        dir="auto"
        maxLength={MAX_TITLE_CHARS}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Escape" || !value || isComposing(event)) return;
          // The first Escape clears the search, and only the next closes the drawer.
          event.stopPropagation();
          clear();
        }}
      />
      {value && (
        <button
          type="button"
          className="icon-button small"
          aria-label="Clear the search"
          onClick={clear}
        >
          <X />
        </button>
      )}
    </div>
  );
}
