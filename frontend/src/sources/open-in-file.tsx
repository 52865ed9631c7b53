import { useMutation } from "@tanstack/react-query";
import { FileSearch } from "lucide-react";
import { lazy, useState } from "react";
import type { Attachment, Chat, CitedSource, SourcePassage } from "../api/types";
import { cachedChat, loadEarlier } from "../runs/chat-cache";
import { ErrorCallout } from "../ui/error-callout";
import { OnDemand } from "../ui/on-demand";
import { ANSWERS_TITLE } from "./kinds";

const PreviewDialog = lazy(() => import("../attachments/preview-dialog"));

interface Props {
  chatId: string;
  source: CitedSource;
  passage: SourcePassage;
}

export function OpenButton({ at, onClick }: { at: string; onClick(): void }) {
  return (
    <button
      type="button"
      className="button quiet open-in-file"
      aria-haspopup="dialog"
      onClick={onClick}
    >
      <FileSearch /> Open in the file <span className="sr-only">at {at}</span>
    </button>
  );
}

export function OpenInFile({ chatId, source, passage }: Props) {
  const [open, setOpen] = useState(false);
  // The file may have come with an earlier question, which may not be loaded yet.
  const seek = useMutation({
    mutationFn: () => loadEarlier(chatId, (chat) => fileOf(source, chat) !== undefined),
    onSuccess: () => setOpen(true),
  });
  const chat = cachedChat(chatId);
  const attachment = chat && fileOf(source, chat);
  const mayBeEarlier = chat?.earlier_runs && source.title !== ANSWERS_TITLE;
  if (source.kind !== "file" || !(attachment || mayBeEarlier)) return null;
  return (
    <>
      <OpenButton at={passage.id} onClick={() => (attachment ? setOpen(true) : seek.mutate())} />
      {seek.error && <ErrorCallout error={seek.error} />}
      <OnDemand>
        {open && attachment && (
          <PreviewDialog
            chatId={chatId}
            attachment={attachment}
            passage={passage}
            onClose={() => setOpen(false)}
          />
        )}
      </OnDemand>
    </>
  );
}

function fileOf(source: CitedSource, { runs }: Chat): Attachment | undefined {
  const copies = runs
    .flatMap((run) => run.attachments)
    .filter((each) => each.sha256 === source.sha256);
  return copies.findLast(({ name }) => name === source.title) ?? copies[0];
}
