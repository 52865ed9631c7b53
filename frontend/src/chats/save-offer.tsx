import { useMutation } from "@tanstack/react-query";
import { useSignedIn } from "../auth/session";
import { announceChange } from "../runs/chat-cache";
import { Callout } from "../ui/callout";
import { claimChat } from "./guest-chat";

/** For a signed-in user who has a guest's chat open. */
export function SaveOffer({ chatId }: { chatId: string }) {
  const claim = useMutation({
    mutationFn: () => claimChat(chatId),
    onSettled: () => announceChange(chatId),
  });
  if (!useSignedIn()) return null;

  const action = (
    <button
      type="button"
      className="button"
      aria-disabled={claim.isPending}
      onClick={() => claim.isPending || claim.mutate()}
    >
      Save to my chats
    </button>
  );
  return (
    <div className="column">
      <Callout
        tone={claim.error ? "danger" : "neutral"}
        role="status"
        title="This is a guest's chat, and it will expire."
        action={action}
      >
        {claim.error?.message ?? "Save it, or ask or decide in it, and it becomes yours alone."}
      </Callout>
    </div>
  );
}
