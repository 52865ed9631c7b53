import { FileSearch } from "lucide-react";
import { lazy, useState } from "react";
import { keys, queryClient } from "../api/queries";
import type { Chat, CitedSource, SourcePassage } from "../api/types";
import { OnDemand } from "../ui/on-demand";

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
  // The file may have come with an earlier question.
  const runs = queryClient.getQueryData<Chat>(keys.chat(chatId))?.runs ?? [];
  const copies = runs
    .flatMap((run) => run.attachments)
    .filter((each) => each.sha256 === source.sha256);
  const attachment = copies.findLast(({ name }) => name === source.title) ?? copies[0];
  if (source.kind !== "file" || !attachment) return null;
  return (
    <>
      <OpenButton at={passage.id} onClick={() => setOpen(true)} />
      <OnDemand>
        {open && (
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
