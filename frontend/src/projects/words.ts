import type { Snapshot } from "../api/types";
import { count, formatNumber } from "../lib/format";

export function describeSnapshot({ files, diff }: Snapshot): string {
  if (!diff) return count(files, "file");
  const changes =
    diff.files > 0
      ? `${formatNumber(diff.files)} changed since ${diff.base}, +${formatNumber(diff.added_lines)} −${formatNumber(diff.removed_lines)}`
      : `no ${diff.left_out > 0 ? "readable " : ""}change since ${diff.base}`;
  return `${count(files, "file")} · ${changes}`;
}

export function describeOmissions({ left_out, masked }: Snapshot): string {
  const facts = [
    left_out && `${formatNumber(left_out)} left out`,
    masked && `${count(masked, "key")} masked`,
  ];
  return facts.filter(Boolean).join(" · ") || "Nothing left out";
}
