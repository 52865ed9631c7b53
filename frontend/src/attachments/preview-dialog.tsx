import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { Attachment } from "../api/types";
import { count, formatBytes } from "../lib/format";
import { Callout } from "../ui/callout";
import { CopyButton } from "../ui/copy-button";
import { ErrorCallout } from "../ui/error-callout";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { partsOf } from "./parts";
import "../ui/exact-text.css";
import "./preview-dialog.css";

interface Props {
  chatId: string;
  attachment: Attachment;
  onClose(): void;
}

export default function PreviewDialog({ chatId, attachment, onClose }: Props) {
  const { id, name, kind, size_bytes, pages, tokens, sha256, warnings } = attachment;
  const { data, error } = useQuery({
    queryKey: keys.attachment(id),
    queryFn: ({ signal }) => (kind === "image" ? fetchImage : fetchText)(chatId, id, signal),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const facts = [formatBytes(size_bytes), pages && count(pages, "page"), count(tokens, "token")];

  return (
    <Modal title={name} variant="dialog wide" onClose={onClose}>
      <div className="file-preview">
        <p className="hint">
          {facts.filter(Boolean).join(" · ")} · SHA-256 <code>{sha256}</code>
        </p>
        {warnings.map((warning) => (
          <Callout key={warning} tone="warning" title={warning} />
        ))}
        {error && <ErrorCallout error={error} />}
        {data === undefined && !error && <Loading label="Loading the file" />}
        {data !== undefined &&
          (kind === "image" ? (
            <img src={data} alt={`${name}, as the models get it`} />
          ) : (
            <Text text={data} />
          ))}
      </div>
    </Modal>
  );
}

function Text({ text }: { text: string }) {
  const parts = useMemo(() => partsOf(text), [text]);
  const [index, setIndex] = useState(0);
  const step = (by: number, label: string, Icon: typeof ChevronLeft) => (
    <button
      type="button"
      className="icon-button small"
      aria-label={label}
      onClick={() => setIndex((index + by + parts.length) % parts.length)}
    >
      <Icon />
    </button>
  );

  return (
    <div className="exact-text file-text">
      <div className="exact-text-bar">
        <h3 className="eyebrow">What every seat reads</h3>
        {parts.length > 1 && (
          <>
            {step(-1, "Previous part", ChevronLeft)}
            <span role="status">
              Part {index + 1} of {parts.length}
            </span>
            {step(1, "Next part", ChevronRight)}
          </>
        )}
        <CopyButton label="Copy the whole text" text={() => text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <pre key={index} className="verbatim" tabIndex={0}>
        {parts[index]}
      </pre>
    </div>
  );
}

async function fetchText(chat_id: string, attachment_id: string, signal: AbortSignal) {
  const params = { path: { chat_id, attachment_id } };
  const call = api.GET("/api/v1/chats/{chat_id}/attachments/{attachment_id}", { params, signal });
  return (await dataOf(call)).text;
}

/** As a `data:` address: an `img` cannot send the token, and the CSP allows no `blob:`. */
async function fetchImage(chat_id: string, attachment_id: string, signal: AbortSignal) {
  const image = await dataOf(
    api.GET("/api/v1/chats/{chat_id}/attachments/{attachment_id}/image", {
      params: { path: { chat_id, attachment_id } },
      parseAs: "blob",
      signal,
    }),
  );
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(image);
  });
}
