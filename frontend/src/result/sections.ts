import type { Brief, BriefItem } from "../api/types";
import { findingsOf } from "./findings";
import { hasStanding } from "./standing";

export interface Section {
  section: string;
  title: string;
  items: BriefItem[];
}

/** In reading order: what a decision turns on comes before what all agree about. */
const TITLES: Record<BriefItem["section"] | "correction", string> = {
  answer: "Answer",
  risk: "Conditions and risks",
  disagreement: "Open disagreements",
  correction: "Corrections",
  agreement: "Agreements",
  insight: "Single-seat insights",
  open_question: "Open questions",
  next_step: "Next steps",
};

/** A brief by rules 0 or 1 is shown as it was. */
const OLD_TITLES: Record<BriefItem["section"], string> = {
  answer: "Answer",
  agreement: "Agreements",
  disagreement: "Disagreements",
  insight: "Single-seat insights",
  risk: "Risks",
  open_question: "Open questions",
  next_step: "Next steps",
};

/** A finding stands with the other findings, and not in its own section too. */
export function sectionsOf(brief: Brief): Section[] {
  const findings = { section: "findings", title: "Findings", items: findingsOf(brief) };
  const others = Object.entries(hasStanding(brief) ? TITLES : OLD_TITLES).map(
    ([section, title]) => {
      const claims =
        section === "correction"
          ? brief.corrections
          : brief.items.filter((item) => item.section === section);
      return { section, title, items: claims.filter(({ severity }) => !severity) };
    },
  );
  return [findings, ...others].filter(({ items }) => items.length > 0);
}

/** Whether it comes before the tally. */
export function opensBrief({ section }: Section): boolean {
  return section === "findings" || section === "answer";
}
