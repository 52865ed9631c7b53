import type { Brief, BriefItem, CitedSource, Severity } from "../api/types";
import { count } from "../lib/format";
import { resolve, type SourceQuote } from "../sources/references";
import { claimsOf } from "./standing";

/** From the gravest. */
export const SEVERITIES: Record<Severity, string> = {
  blocking: "Blocking",
  major: "Major",
  minor: "Minor",
};

/** The gravest first, and otherwise in the brief's order. */
export function findingsOf(brief: Brief): BriefItem[] {
  const claims = claimsOf(brief);
  return Object.keys(SEVERITIES).flatMap((each) =>
    claims.filter(({ severity }) => severity === each),
  );
}

/** What a finding's own section would have told the reader. */
export function remarkOn(finding: BriefItem, { corrections }: Brief): string | undefined {
  if (corrections.includes(finding)) return "Correction";
  if (finding.section === "disagreement") return "Disputed";
  return finding.section === "open_question" ? "Open question" : undefined;
}

export function locatedIn(sources: CitedSource[], { locations }: BriefItem): SourceQuote[] {
  return locations.flatMap(
    ({ source_id, start, end }) => resolve(sources, `${source_id}.${start}-${end}`) ?? [],
  );
}

/** For a brief on a project that has no finding. It must not read as a clean bill of health. */
export function describeNoFindings({ rejected }: Brief): string {
  const lost = rejected.length > 0 ? ` The checks rejected ${count(rejected.length, "item")}.` : "";
  return `No claim in this brief is a finding.${lost} That does not show that the code has no faults.`;
}
