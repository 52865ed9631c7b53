import { CircleDashed, ScanSearch } from "lucide-react";
import type { BriefItem, Run } from "../api/types";
import { useRecord } from "../citations/record";
import { describeCheck, isUnchecked } from "./standing";

export function CheckSummary({ run, items }: { run: Run; items: BriefItem[] }) {
  const { nameOf } = useRecord();
  if (items.length === 0) return null;
  const [finding, reach] = describeCheck(run, run.checker && nameOf(run.checker));
  return (
    <div className="hint check-summary">
      {isUnchecked(items) ? <CircleDashed /> : <ScanSearch />}
      <p>
        <strong>{finding}</strong> {reach}
      </p>
    </div>
  );
}
