import type { Brief, BriefItem, CitedSource, Quote } from "../api/types";
import { blocksOf, formatRange, placeOf } from "../code/ranges";
import { quotesOf, type SourceQuote } from "../sources/references";
import { WITHHELD } from "../sources/source-words";
import { locatedIn, remarkOn, SEVERITIES } from "./findings";
import { omittedBeside } from "./open-objections";
import { opensBrief, sectionsOf } from "./sections";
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
  const sections = sectionsOf(brief);
  const parts = sections.map(
    ({ title, items }) =>
      `## ${title}\n\n${items.map((item) => lineOf(item, brief, sources)).join("\n")}`,
  );
  const open = objections.map(({ seat, turn_id, passage_id, text }) =>
    quoted(passage_id ?? turn_id, `seat ${seat}`, text),
  );
  const afterAnswer = [brief.tally?.line, seen, open.length > 0 && "## Still open", ...open];
  parts.splice(
    sections.filter(opensBrief).length,
    0,
    ...afterAnswer.filter((part) => typeof part === "string"),
  );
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
  const ofSources = quotesOf(sources, evidence).flatMap((quote) =>
    quote.source.kind === "code" ? quotedCode(quote) : quotedPassages(quote),
  );
  return [...parts, "## Sources", ...ofTurns, ...ofSources].join("\n\n");
}

function quotedPassages({ source, passages }: SourceQuote): string[] {
  return passages.map(({ id, locator, text, warning }) =>
    quoted(
      id,
      [source.title, locator, source.url, warning && `warning: ${warning}`]
        .filter(Boolean)
        .join(", "),
      source.withheld ? WITHHELD : text,
    ),
  );
}

/** Each block is indented as code, which none of its lines can end as it could a fence. */
function quotedCode({ source, passages }: SourceQuote): string[] {
  return blocksOf(passages).map((block) =>
    quoted(
      `${source.id}.${formatRange(block)}`,
      placeOf({ source, passages: block.passages }),
      source.withheld ? WITHHELD : block.passages.map(({ text }) => `    ${text}`).join("\n"),
    ),
  );
}

function lineOf(item: BriefItem, brief: Brief, sources: CitedSource[]): string {
  const evidence = quotesOf(sources, item.evidence).flatMap(({ source, passages }) =>
    source.kind === "code"
      ? blocksOf(passages).map((block) => `${source.id}.${formatRange(block)}`)
      : passages.map(({ id }) => id),
  );
  const cites = [...item.citations.map(({ passage_id }) => passage_id), ...evidence];
  const facts = [remarkOn(item, brief), ...locatedIn(sources, item).map(placeOf)].filter(Boolean);
  const heading = item.severity ? `**${SEVERITIES[item.severity]}** (${facts.join(", ")}): ` : "";
  const unsourced = hasStanding(brief) && item.evidence.length === 0 && OWN_KNOWLEDGE;
  const remarks = [caveatOf(item), unsourced].filter(Boolean).map((remark) => ` (${remark})`);
  return `- ${heading}${item.text} [${cites.join(", ")}]${remarks.join("")}`;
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
