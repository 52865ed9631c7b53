import type { Brief, BriefItem, CitedSource, Quote } from "../api/types";
import { quotesOf } from "../sources/references";
import { omittedBeside } from "./open-objections";
import { sectionsOf } from "./sections";
import { caveatOf, claimsOf, describeMisreports, hasStanding, OWN_KNOWLEDGE } from "./standing";

/** What a run with a lead says beside its brief. */
interface Caveats {
  /** Who had seen what. */
  seen?: string;
  objections?: Quote[];
}

/** The accepted claims, with their warnings and quotes, so that a copy can be checked too. */
export function briefAsMarkdown(
  brief: Brief,
  sources: CitedSource[],
  describe: (passageId: string) => string,
  { seen, objections = [] }: Caveats = {},
): string {
  const parts = sectionsOf(brief).map(
    ({ title, items }) => `## ${title}\n\n${items.map((item) => lineOf(item, brief)).join("\n")}`,
  );
  const answered = brief.items.some(({ section }) => section === "answer");
  const open = objections.map(({ seat, turn_id, passage_id, text }) =>
    quoted(passage_id ?? turn_id, `seat ${seat}`, text),
  );
  const afterAnswer = [brief.tally?.line, seen, open.length > 0 && "## Still open", ...open];
  parts.splice(answered ? 1 : 0, 0, ...afterAnswer.filter((part) => typeof part === "string"));
  if (brief.misreports.length > 0) parts.unshift(misreportsOf(brief));

  const omitted = omittedBeside(brief, objections).map(({ seat, passage_id, target, quote }) =>
    passage_id
      ? `- Seat ${seat} challenges ${target}: ${quote ?? ""} [${passage_id}]`
      : `- Seat ${seat} is never cited.`,
  );
  if (omitted.length > 0) parts.push(`## Left out of the brief\n\n${omitted.join("\n")}`);

  const claims = claimsOf(brief);
  const citations = new Map(
    claims.flatMap((item) => item.citations).map((each) => [each.passage_id, each]),
  );
  const ofTurns = [...citations].map(([id, { header, quote }]) =>
    quoted(id, describe(id), header ? `${header}\n${quote}` : quote),
  );
  const evidence = [
    ...claims.flatMap((item) => item.evidence),
    ...brief.misreports.flatMap((each) => each.conflicts_with),
  ];
  const ofSources = quotesOf(sources, evidence).flatMap(({ source, passages }) =>
    passages.map(({ id, locator, text, warning }) =>
      quoted(
        id,
        [source.title, locator, source.url, warning && `warning: ${warning}`]
          .filter(Boolean)
          .join(", "),
        source.withheld ? "The owner left this text out." : text,
      ),
    ),
  );
  return [...parts, "## Sources", ...ofTurns, ...ofSources].join("\n\n");
}

function lineOf(item: BriefItem, brief: Brief): string {
  const cites = [...item.citations.map(({ passage_id }) => passage_id), ...item.evidence];
  const unsourced = hasStanding(brief) && item.evidence.length === 0 && OWN_KNOWLEDGE;
  const remarks = [caveatOf(item), unsourced].filter(Boolean).map((remark) => ` (${remark})`);
  return `- ${item.text} [${cites.join(", ")}]${remarks.join("")}`;
}

function misreportsOf({ misreports }: Brief): string {
  const lines = misreports.map(({ passage_id, conflicts_with, reason }) => {
    const cites = [passage_id, ...conflicts_with].filter(Boolean);
    return `- ${reason} [${cites.join(", ")}]`;
  });
  return `**${describeMisreports(misreports)}**, as the checker reads it.\n\n${lines.join("\n")}`;
}

function quoted(id: string, origin: string, words: string): string {
  return `${id} (${origin}):\n> ${words.replaceAll("\n", "\n> ")}`;
}
