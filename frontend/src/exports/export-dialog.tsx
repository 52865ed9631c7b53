import { api } from "../api/client";
import { Modal } from "../ui/modal";
import { DOCUMENTS, Downloads } from "./downloads";

const FORMATS = [
  ...DOCUMENTS,
  { format: "txt", name: "Plain text", use: "To paste anywhere" },
  { format: "json", name: "JSON", use: "Everything, for programs" },
] as const;

export default function ExportDialog({ chatId, onClose }: { chatId: string; onClose(): void }) {
  return (
    <Modal title="Export this chat" onClose={onClose}>
      <div className="modal-form">
        <p>Each result comes first, then its citations, your decision and the transcript.</p>
        <Downloads
          formats={FORMATS}
          stem="chat"
          request={(format, signal) => {
            const params = { path: { chat_id: chatId }, query: { format } };
            return api.GET("/api/v1/chats/{chat_id}/export", { params, parseAs: "blob", signal });
          }}
        />
      </div>
    </Modal>
  );
}
