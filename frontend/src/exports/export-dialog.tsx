import { useMutation } from "@tanstack/react-query";
import { Check, Download, LoaderCircle } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, dataOf } from "../api/client";
import { saveFile } from "../lib/save-file";
import { ErrorCallout } from "../ui/error-callout";
import { Modal } from "../ui/modal";
import { fileNameIn } from "./file-name";
import "./export-dialog.css";

const FORMATS = [
  { format: "pdf", name: "PDF", use: "To send to a colleague" },
  { format: "docx", name: "Word", use: "To edit or comment on" },
  { format: "md", name: "Markdown", use: "For a wiki or a repository" },
  { format: "txt", name: "Plain text", use: "To paste anywhere" },
  { format: "json", name: "JSON", use: "Everything, for programs" },
] as const;

type Format = (typeof FORMATS)[number]["format"];

interface Props {
  chatId: string;
  onClose(): void;
}

export default function ExportDialog({ chatId, onClose }: Props) {
  const request = useRef<AbortController>(undefined);
  const download = useMutation({
    mutationFn(format: Format) {
      request.current = new AbortController();
      return exportChat(chatId, format, request.current.signal);
    },
  });
  // No file may turn up after the dialog was closed, or its user signed out.
  useEffect(() => () => request.current?.abort(), []);
  const Progress = download.isPending ? LoaderCircle : download.isSuccess ? Check : Download;

  return (
    <Modal title="Export this chat" onClose={onClose}>
      <div className="modal-form">
        <p>Each result comes first, then its citations, your decision and the transcript.</p>
        <ul className="export-formats">
          {FORMATS.map(({ format, name, use }) => {
            const chosen = format === download.variables;
            const Icon = chosen ? Progress : Download;
            return (
              <li key={format}>
                <button
                  type="button"
                  aria-disabled={download.isPending}
                  onClick={() => download.isPending || download.mutate(format)}
                >
                  <strong>{name}</strong> <span className="hint">{use}</span>
                  <Icon className={chosen && download.isPending ? "spin" : undefined} />
                </button>
              </li>
            );
          })}
        </ul>
        <p className="hint export-status" role="status">
          {download.isPending && "Preparing the file…"}
          {download.data && `Downloaded ${download.data}`}
        </p>
        {download.error && <ErrorCallout error={download.error} />}
      </div>
    </Modal>
  );
}

/** Returns the file's name. A plain link could carry the token only in its URL. */
async function exportChat(chatId: string, format: Format, signal: AbortSignal): Promise<string> {
  const params = { path: { chat_id: chatId }, query: { format } };
  const call = api.GET("/api/v1/chats/{chat_id}/export", { params, parseAs: "blob", signal });
  const file = await dataOf(call);
  const { headers } = (await call).response;
  const name = fileNameIn(headers.get("Content-Disposition")) ?? `chat.${format}`;
  saveFile(file, name);
  return name;
}
