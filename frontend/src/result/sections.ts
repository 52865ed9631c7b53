import type { Brief, BriefItem } from "../api/types";
import { caveatOf } from "./standing";

/** In reading order. */
const TITLES: Record<BriefItem["section"], string> = {
  answer: "Answer",
  agreement: "Agreements",
  disagreement: "Disagreements",
  insight: "Single-seat insights",
  risk: "Risks",
  open_question: "Open questions",
  next_step: "Next steps",
};

export function sectionsOf(brief: Brief) {
  return Object.entries(TITLES)
    .map(([section, title]) => ({
      section,
      title,
      items: brief.items.filter((item) => item.section === section),
    }))
    .filter(({ items }) => items.length > 0);
}

/** The accepted claims, with their warnings and quotes, so that a copy can be checked too. */
export function briefAsMarkdown(brief: Brief, describe: (passageId: string) => string): string {
  const sections = sectionsOf(brief).map(({ title, items }) => {
    const lines = items.map((item) => {
      const cites = item.citations.map(({ passage_id }) => passage_id).join(", ");
      const caveat = caveatOf(item);
      return `- ${item.text} [${cites}]${caveat ? ` (${caveat})` : ""}`;
    });
    return `## ${title}\n\n${lines.join("\n")}`;
  });
  const omitted = brief.omitted.map(({ seat, passage_id, target, quote }) =>
    passage_id
      ? `- Seat ${seat} challenges ${target}: ${quote ?? ""} [${passage_id}]`
      : `- Seat ${seat} is never cited.`,
  );
  if (omitted.length > 0) sections.push(`## Left out of the brief\n\n${omitted.join("\n")}`);
  const citations = brief.items.flatMap((item) => item.citations);
  const quotes = new Map(citations.map(({ passage_id, quote }) => [passage_id, quote]));
  const sources = [...quotes].map(
    ([id, quote]) => `${id} (${describe(id)}):\n> ${quote.replaceAll("\n", "\n> ")}`,
  );
  return [...sections, "## Sources", ...sources].join("\n\n");
}
