import { FileText, Image } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { Attachment } from "../api/types";
import { OnDemand } from "../ui/on-demand";
import "./file-chip.css";

const PreviewDialog = lazy(() => import("./preview-dialog"));

interface LabelProps {
  icon: ReactNode;
  name: string;
  children: ReactNode;
}

export function FileLabel({ icon, name, children }: LabelProps) {
  return (
    <span className="file-label">
      {icon}
      <span className="file-name truncate" title={name} dir="auto">
        {name}
      </span>{" "}
      <span className="file-facts">{children}</span>
    </span>
  );
}

interface Props {
  attachment: Attachment;
  /** Left out for anyone but the owner, who alone may open the file. */
  chatId: string | undefined;
  children: ReactNode;
}

export function AttachedFile({ attachment, chatId, children }: Props) {
  const [open, setOpen] = useState(false);
  const label = (
    <FileLabel icon={attachment.kind === "image" ? <Image /> : <FileText />} name={attachment.name}>
      {children}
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
        <span className="sr-only">Preview</span> {label}
      </button>
      <OnDemand>
        {open && (
          <PreviewDialog chatId={chatId} attachment={attachment} onClose={() => setOpen(false)} />
        )}
      </OnDemand>
    </>
  );
}

export function FileWarnings({ warnings }: Pick<Attachment, "warnings">) {
  return warnings.length > 0 && <p className="file-remark caution">{warnings.join(" ")}</p>;
}
