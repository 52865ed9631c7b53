import { MessagesSquare, Trash2 } from "lucide-react";
import { lazy, type RefObject, useId, useState } from "react";
import { Link } from "wouter";
import { useSignedIn } from "../auth/session";
import { OnDemand } from "../ui/on-demand";
import { GUEST_CHAT_HOURS, type GuestChat, useGuestChats } from "./guest-chat-list";
import "./chat-list.css";

const DeleteDialog = lazy(() => import("./delete-dialog"));

/** The way back to a guest's chats. After a sign-in, it leads to those that are not yet saved. */
export function GuestChats(props: { focusAfterDelete: RefObject<HTMLElement | null> }) {
  const chats = useGuestChats();
  const signedIn = useSignedIn();
  const [deleting, setDeleting] = useState<GuestChat>();
  const heading = useId();

  return (
    <>
      {chats.length > 0 && (
        <nav className="guest-chats" aria-labelledby={heading}>
          <p id={heading} className="eyebrow">
            Guest chats in this browser
          </p>
          <ul>
            {chats.map((chat) => (
              <li key={chat.id} className="chat-row">
                <Link to={`/chat/${chat.id}`} title={chat.title}>
                  <MessagesSquare />
                  <span className="truncate" dir="auto">
                    {chat.title}
                  </span>
                </Link>
                <button
                  type="button"
                  className="icon-button small"
                  aria-label={`Delete ${chat.title}`}
                  onClick={() => setDeleting(chat)}
                >
                  <Trash2 />
                </button>
              </li>
            ))}
          </ul>
          <p className="hint">
            They last {GUEST_CHAT_HOURS} hours, or until the server restarts. To keep one, open it
            and {signedIn ? "save it" : "sign in"}.
          </p>
        </nav>
      )}
      <OnDemand>
        {deleting && (
          <DeleteDialog {...props} chat={deleting} onClose={() => setDeleting(undefined)} />
        )}
      </OnDemand>
    </>
  );
}
