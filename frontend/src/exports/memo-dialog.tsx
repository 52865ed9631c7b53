import { api } from "../api/client";
import { Modal } from "../ui/modal";
import { DOCUMENTS, Downloads } from "./downloads";

export default function MemoDialog({ runId, onClose }: { runId: string; onClose(): void }) {
  return (
    <Modal title="Download a memo" onClose={onClose}>
      <div className="modal-form">
        <p>This brief in at most two pages, for someone who will not read the debate.</p>
        <Downloads
          formats={DOCUMENTS}
          stem="memo"
          request={(format, signal) => {
            const params = { path: { run_id: runId }, query: { format } };
            return api.GET("/api/v1/runs/{run_id}/memo", { params, parseAs: "blob", signal });
          }}
        />
      </div>
    </Modal>
  );
}
