import { Bug, Compass, SearchX, Unplug } from "lucide-react";
import { Link } from "wouter";
import { hasCode } from "../api/errors";
import { openSignIn, useSignedIn } from "../auth/session";
import { MoveDraftButton } from "../chats/lost-chat";
import { useDraft } from "../composer/choices";
import { MessagePage } from "../ui/message-page";

const NEW_CHAT = (
  <Link to="/" className="button primary">
    Start a new chat
  </Link>
);

export function UnknownPage() {
  return (
    <MessagePage icon={Compass} title="There is no page here" actions={NEW_CHAT}>
      Check the address for a missing or extra character.
    </MessagePage>
  );
}

export function MissingChatPage({ chatId }: { chatId: string }) {
  const [draft] = useDraft(chatId);
  const signedIn = useSignedIn();
  return (
    <MessagePage
      icon={SearchX}
      title="This chat is not here"
      actions={
        <>
          {draft ? <MoveDraftButton chatId={chatId} /> : NEW_CHAT}
          {!signedIn && (
            <button type="button" className="button" onClick={openSignIn}>
              Sign in
            </button>
          )}
        </>
      }
    >
      A guest's chat expires after a while, and when the server restarts. A saved chat opens only
      for its owner, and not after it is deleted.
    </MessagePage>
  );
}

export function ServerErrorPage({ error, onRetry }: { error: Error; onRetry(): void }) {
  const offline = hasCode(error, "UNREACHABLE");
  return (
    <MessagePage
      icon={Unplug}
      title={offline ? "The server is not answering" : "The server had a problem"}
      actions={
        <button type="button" className="button primary" onClick={onRetry}>
          Try again
        </button>
      }
    >
      {offline
        ? "Check your connection. If the server is yours, start it with `roundtable serve`. This page keeps trying, and your draft is safe."
        : error.message}
    </MessagePage>
  );
}

/** Its link is a plain one, to start again from a fresh page. */
export function CrashPage() {
  return (
    <MessagePage
      icon={Bug}
      title="This page ran into a fault"
      actions={
        <>
          <button type="button" className="button primary" onClick={() => location.reload()}>
            Reload
          </button>
          <a href="/" className="button">
            Start a new chat
          </a>
        </>
      }
    >
      Nothing is lost: a council keeps working on the server, and your draft is saved. The browser's
      console has the details for a bug report.
    </MessagePage>
  );
}
