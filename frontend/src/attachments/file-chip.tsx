import { TriangleAlert } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { Attachment } from "../api/types";
import { OnDemand } from "../ui/on-demand";
import { formatOf } from "./formats";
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
  /** Says what opening it is for. */
  invitation?: ReactNode;
  children: ReactNode;
}

export function AttachedFile({ attachment, chatId, invitation, children }: Props) {
  const [open, setOpen] = useState(false);
  const { Icon, name } = formatOf(attachment);
  const label = (
    <FileLabel icon={<Icon />} name={attachment.name}>
      {name} · {children}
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
        <span className="sr-only">Preview</span> {label} {invitation}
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
  return warnings.map((warning) => (
    <p key={warning} className="file-remark caution">
      <TriangleAlert role="img" aria-label="Warning" /> {warning}
    </p>
  ));
}
