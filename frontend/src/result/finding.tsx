import { CircleMinus, type LucideIcon, OctagonX, TriangleAlert } from "lucide-react";
import type { BriefItem, Severity as Level } from "../api/types";
import { CodeButton } from "../code/code-button";
import { useCiting } from "../sources/citing";
import { locatedIn, SEVERITIES } from "./findings";
import "./finding.css";

const ICONS: Record<Level, LucideIcon> = {
  blocking: OctagonX,
  major: TriangleAlert,
  minor: CircleMinus,
};

interface Props {
  item: BriefItem;
  severity: Level;
  /** What it loses by standing outside its section. */
  remark: string | undefined;
}

/** The line above a finding's words: how grave it is, and where. */
export function FindingHeading({ item, severity, remark }: Props) {
  return (
    <p className="finding-heading">
      <Severity severity={severity} /> {remark && <span className="caution">{remark}</span>}{" "}
      <Locations item={item} />
    </p>
  );
}

export function Severity({ severity }: { severity: Level }) {
  const Icon = ICONS[severity];
  return (
    <strong className="severity" data-severity={severity}>
      <Icon /> {SEVERITIES[severity]}
    </strong>
  );
}

export function Locations({ item }: { item: BriefItem }) {
  return locatedIn(useCiting().sources, item).map((quote) => (
    <CodeButton key={quote.passages[0]?.id} quote={quote} />
  ));
}
