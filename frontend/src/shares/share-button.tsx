import { useQuery } from "@tanstack/react-query";
import { Link2, Share } from "lucide-react";
import { lazy, useState } from "react";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { clearSpotlight } from "../citations/spotlight";
import { chatQuery } from "../runs/chat-cache";
import { OnDemand } from "../ui/on-demand";

const ShareDialog = lazy(() => import("./share-dialog"));

export function ShareButton({ chatId }: { chatId: string }) {
  const signedIn = useSignedIn();
  const [open, setOpen] = useState(false);
  const { data: chat, isError } = useQuery({
    ...chatQuery(chatId),
    select: ({ saved, shared }) => ({ saved, shared }),
  });
  // A signed-in user is first offered to save a guest's chat.
  if (!chat || (isError && !open) || (signedIn && !chat.saved)) return null;

  function share() {
    if (!signedIn)
      return openSignInBecause("Sharing needs an account, so that you can revoke the link later.");
    // The preview has the same turns, and would show the highlight too.
    clearSpotlight();
    setOpen(true);
  }

  const name = chat.shared ? "Shared" : "Share";
  return (
    <>
      <button
        type="button"
        className="button quiet bar-action"
        aria-label={name}
        aria-haspopup="dialog"
        onClick={share}
      >
        {chat.shared ? <Link2 color="var(--accent)" /> : <Share />} <span>{name}</span>
      </button>
      <OnDemand>
        {open && signedIn && <ShareDialog chatId={chatId} onClose={() => setOpen(false)} />}
      </OnDemand>
    </>
  );
}
