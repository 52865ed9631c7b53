import { CircleAlert, Eye, LoaderCircle, RotateCw, X } from "lucide-react";
import { count, formatBytes } from "../lib/format";
import { AttachedFile, FileLabel, FileWarnings } from "./file-chip";
import { formatOf } from "./formats";
import { isBusy, removeUpload, retryUpload, type Tray, type Upload } from "./tray";

interface Props {
  chatId: string | undefined;
  tray: Tray;
  sending: boolean;
  /** The button that had the focus is about to go. */
  onChange(): void;
}

export function TrayView({ chatId, tray, sending, onChange }: Props) {
  if (tray.uploads.length === 0) return null;
  // Once the request has left, its files can no longer be taken back.
  const locked = sending && !isBusy(tray);
  return (
    <ul className="files composer-files" aria-label="Attached files">
      {tray.uploads.map((upload) => (
        <li key={upload.key} className="file-chip" data-failed={upload.failure && ""}>
          <Label upload={upload} chatId={chatId ?? tray.chat?.id} />
          {upload.failure?.retryable && (
            <button
              type="button"
              className="icon-button small"
              aria-label={`Upload ${upload.name} again`}
              title="Try again"
              onClick={() => {
                retryUpload(chatId, upload.key);
                onChange();
              }}
            >
              <RotateCw />
            </button>
          )}
          <button
            type="button"
            className="icon-button small"
            aria-label={`Remove ${upload.name}`}
            title="Remove"
            aria-disabled={locked}
            onClick={() => {
              if (locked) return;
              removeUpload(chatId, upload);
              onChange();
            }}
          >
            <X />
          </button>
          {upload.attachment && <FileWarnings warnings={upload.attachment.warnings} />}
          {upload.failure && (
            <p className="file-remark" role="alert">
              {upload.failure.message}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

function Label({ upload, chatId }: { upload: Upload; chatId: string | undefined }) {
  const { name, attachment, failure, sent } = upload;
  if (attachment) {
    const { pages, size_bytes, tokens } = attachment;
    const invitation = (
      <span className="file-invitation">
        <Eye /> See what the seats get
      </span>
    );
    return (
      <AttachedFile attachment={attachment} chatId={chatId} invitation={invitation}>
        {pages ? count(pages, formatOf(attachment).page) : formatBytes(size_bytes)} ·{" "}
        {count(tokens, "token")}
      </AttachedFile>
    );
  }
  if (failure) {
    return (
      <FileLabel icon={<CircleAlert />} name={name}>
        Not attached
      </FileLabel>
    );
  }
  return (
    <>
      <FileLabel icon={<LoaderCircle className="spin" />} name={name}>
        {progressWords(sent)}
      </FileLabel>
      <progress aria-label={`Upload of ${name}`} value={sent ?? 0} />
    </>
  );
}

export function progressWords(sent: number | undefined): string {
  if (sent === undefined) return "Waiting…";
  return sent < 1 ? `Uploading, ${Math.floor(sent * 100)}%` : "Reading…";
}
