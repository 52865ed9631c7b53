import type { Run } from "../api/types";
import { formatBytes } from "../lib/format";
import { AttachedFile, FileWarnings } from "./file-chip";

export function RunFiles({ run, owned }: { run: Run; owned: boolean }) {
  if (run.attachments.length === 0) return null;
  return (
    <ul className="files" aria-label="Files of this question">
      {run.attachments.map((attachment) => (
        <li key={attachment.id} className="file-chip">
          <AttachedFile attachment={attachment} chatId={owned ? run.chat_id : undefined}>
            {formatBytes(attachment.size_bytes)} ·{" "}
            <span className="file-hash" title={attachment.sha256}>
              SHA-256 {attachment.sha256.slice(0, 10)}…
            </span>
          </AttachedFile>
          {run.oversized.includes(attachment.id) && (
            <p className="file-remark">
              Too large to read whole, so seats search it and read it in parts.
            </p>
          )}
          <FileWarnings warnings={attachment.warnings} />
        </li>
      ))}
    </ul>
  );
}
