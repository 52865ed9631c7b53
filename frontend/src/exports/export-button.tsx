import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { lazy, useState } from "react";
import { chatQuery } from "../runs/chat-cache";
import { OnDemand } from "../ui/on-demand";

export const ExportDialog = lazy(() => import("./export-dialog"));

export function ExportButton({ chatId }: { chatId: string }) {
  const [open, setOpen] = useState(false);
  const { data: asked, isError } = useQuery({
    ...chatQuery(chatId),
    select: ({ runs }) => runs.length > 0,
  });
  if (!asked || (isError && !open)) return null;
  return (
    <>
      <button
        type="button"
        className="button quiet bar-action"
        aria-label="Export"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Download /> <span>Export</span>
      </button>
      <OnDemand>{open && <ExportDialog chatId={chatId} onClose={() => setOpen(false)} />}</OnDemand>
    </>
  );
}
