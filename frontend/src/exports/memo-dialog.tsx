import { api } from "../api/client";
import type { Run } from "../api/types";
import { Modal } from "../ui/modal";
import { DOCUMENTS, Downloads } from "./downloads";

const SARIF = { format: "sarif", name: "SARIF", use: "The findings, for code scanning" } as const;

export default function MemoDialog({ run, onClose }: { run: Run; onClose(): void }) {
  const path = { run_id: run.id };
  return (
    <Modal title={run.project ? "Download this brief" : "Download a memo"} onClose={onClose}>
      <div className="modal-form">
        <p>
          {run.project
            ? "As a memo of at most two pages, or its findings as SARIF."
            : "This brief in at most two pages, for someone who will not read the debate."}
        </p>
        <Downloads
          formats={run.project ? [...DOCUMENTS, SARIF] : DOCUMENTS}
          stem="memo"
          request={(format, signal) => {
            const asFile = { parseAs: "blob", signal } as const;
            if (format === "sarif") {
              return api.GET("/api/v1/runs/{run_id}/sarif", { params: { path }, ...asFile });
            }
            const params = { path, query: { format } };
            return api.GET("/api/v1/runs/{run_id}/memo", { params, ...asFile });
          }}
        />
      </div>
    </Modal>
  );
}
