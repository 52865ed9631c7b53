import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { Attachment, SourcePassage } from "../api/types";
import { count, formatBytes } from "../lib/format";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { FileImage, PagePictures } from "./file-images";
import { FileText } from "./file-text";
import { formatOf } from "./formats";
import { locate, pictureAt } from "./locate";
import "../ui/exact-text.css";
import "./preview-dialog.css";

interface Props {
  chatId: string;
  attachment: Attachment;
  /** The cited passage at which to open. */
  passage?: SourcePassage;
}

export default function PreviewDialog({ onClose, ...props }: Props & { onClose(): void }) {
  const { attachment, passage } = props;
  const { name, kind, size_bytes, pages, tokens, sha256 } = attachment;
  const format = formatOf(attachment);
  const facts = [
    format.name,
    formatBytes(size_bytes),
    pages && count(pages, format.page),
    count(tokens, "token"),
  ];
  const warnings = passage?.warning ? [passage.warning] : attachment.warnings;

  return (
    <Modal title={name} variant="dialog wide" onClose={onClose}>
      <div className="file-preview">
        <p className="hint">
          <format.Icon /> {facts.filter(Boolean).join(" · ")} · SHA-256 <code>{sha256}</code>
        </p>
        {warnings.map((warning) => (
          <Callout key={warning} tone="warning" title={warning} />
        ))}
        {kind === "image" ? <FileImage {...props} /> : <Document {...props} />}
      </div>
    </Modal>
  );
}

function Document({ chatId, attachment, passage }: Props) {
  const { data: text, error } = useQuery({
    queryKey: keys.attachment(attachment.id),
    queryFn: ({ signal }) => fetchText(chatId, attachment.id, signal),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const cited = useMemo(
    () => (text && passage ? locate(text, passage) : undefined),
    [text, passage],
  );
  if (error) return <ErrorCallout error={error} />;
  if (text === undefined) return <Loading label="Loading the file" />;

  // Beside a passage, another page's picture would be taken for its own.
  const picture = passage ? pictureAt(attachment.pictures, passage.locator) : 0;
  return (
    <>
      {passage && (
        <p className="source-locator" role="status">
          {passage.id} {passage.locator && <bdi>· {passage.locator}</bdi>}
          {!cited && " · Its words were not found in this copy of the file."}
        </p>
      )}
      <div className="file-panes">
        <FileText text={text} cited={cited} />
        {attachment.pictures[picture] !== undefined && (
          <PagePictures chatId={chatId} attachment={attachment} first={picture} />
        )}
      </div>
    </>
  );
}

async function fetchText(chat_id: string, attachment_id: string, signal: AbortSignal) {
  const params = { path: { chat_id, attachment_id } };
  const call = api.GET("/api/v1/chats/{chat_id}/attachments/{attachment_id}", { params, signal });
  return (await dataOf(call)).text;
}
