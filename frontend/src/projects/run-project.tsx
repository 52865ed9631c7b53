import type { Snapshot } from "../api/types";
import { SnapshotLabel } from "./snapshot-label";

/** The snapshot that a run's seats read. */
export default function RunProject(props: { snapshot: Snapshot; chatId: string | undefined }) {
  const { sha256 } = props.snapshot;
  return (
    <div className="file-chip project-chip">
      <SnapshotLabel {...props}>
        {" · "}
        <span title={sha256}>snapshot {sha256.slice(0, 10)}</span>
      </SnapshotLabel>
    </div>
  );
}
