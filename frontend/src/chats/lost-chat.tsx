// What is offered once the server no longer has a chat.
import { navigate } from "wouter/use-browser-location";
import { addToDraft, useDraft, writeDraft } from "../composer/choices";
import { Callout } from "../ui/callout";

export function LostChatNotice({ chatId }: { chatId: string }) {
  return (
    <div className="column">
      <Callout
        tone="warning"
        role="alert"
        title="The server no longer has this chat."
        action={<MoveDraftButton chatId={chatId} />}
      >
        A guest's chat expires after a while, and when the server restarts. Copy what you need
        before you leave or reload this page.
      </Callout>
    </div>
  );
}

/** Starts a new chat, with any follow-up that was being written in this one. */
export function MoveDraftButton({ chatId }: { chatId: string }) {
  const [draft] = useDraft(chatId);
  function leave() {
    addToDraft(undefined, draft);
    writeDraft(chatId, "");
    navigate("/");
  }
  return (
    <button type="button" className="button primary" onClick={leave}>
      {draft ? "Take your draft to a new chat" : "Start a new chat"}
    </button>
  );
}
