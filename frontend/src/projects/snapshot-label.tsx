import { Eye, FolderCode } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { Snapshot } from "../api/types";
import { FileLabel } from "../attachments/file-chip";
import { OnDemand } from "../ui/on-demand";
import { describeOmissions, describeSnapshot } from "./words";
import "./project-chip.css";

const ReportDialog = lazy(() => import("./report-dialog"));

interface Props {
  snapshot: Snapshot;
  /** Left out for anyone but the owner, who alone may open the report. */
  chatId: string | undefined;
  /** More facts. */
  children?: ReactNode;
}

export function SnapshotLabel({ snapshot, chatId, children }: Props) {
  const [open, setOpen] = useState(false);
  const label = (
    <FileLabel icon={<FolderCode />} name={snapshot.name}>
      {describeSnapshot(snapshot)}
      {children}
      {/* A share is not told how much was left out. */}
      {chatId && (
        <>
          {" · "}
          <span className="project-omissions">
            <Eye /> {describeOmissions(snapshot)}
          </span>
        </>
      )}
    </FileLabel>
  );
  if (!chatId) return label;
  return (
    <>
      <button
        type="button"
        className="file-open"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <span className="sr-only">Project</span> {label}
      </button>
      <OnDemand>
        {open && (
          <ReportDialog chatId={chatId} snapshot={snapshot} onClose={() => setOpen(false)} />
        )}
      </OnDemand>
    </>
  );
}
