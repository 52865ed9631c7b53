// The parser takes quadratic time, or worse, over many shapes of text, and recurses over nested
// ones. So a text is measured first, in linear time, and the parser gets only what it can afford.

/** One stretch of a text. Together, a text's parts cover all of it. */
export type Part = { start: number; text: string } & (
  | { kind: "markdown" | "plain" }
  | { kind: "code"; language: string | undefined; code: string }
);

/** For one block: the lines between two blank ones. */
export const BLOCK_LIMITS = { characters: 30_000, signs: 1500 };

/** For all the blocks of one text that are parsed. */
export const TEXT_LIMITS = {
  lines: 3000,
  signs: 10_000,
  /** A block's signs times its length: at each sign, the parser may read the whole block again. */
  rereading: 15_000_000,
};

type Cost = typeof TEXT_LIMITS;

/** What can open or close markup, a list item or a link, or join a formula's terms. */
const SIGN =
  /[*_~`$\\[\]<>&@]|[+=^](?=\w)|[-+.)](?=[ \t]+[-+*>\d])|[!"'),.:;?](?=[!"'),.:;?])|www\.|:\/\//gi;
const TOO_DEEP = /^(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){100}|[*_~]{100}/m;
const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;
const FENCE = /^([ \t]*)(`{3,}(?!`)(?=[^`]*$)|~{3,})[ \t]*([^\s,]*)/;

/** Whether all of a text may be parsed. */
export function isAffordable(text: string): boolean {
  const afford = newAllowance();
  return blocksOf(linesOf(text)).every(afford);
}

/** A text within the limits is one part. Otherwise each block that breaks one is plain. */
export function divide(text: string): Part[] {
  if (isAffordable(text)) return [{ kind: "markdown", start: 0, text }];

  const afford = newAllowance();
  const parts: Part[] = [];
  let start = 0;
  function add(part: Part) {
    const last = parts.at(-1);
    if (last?.kind === part.kind && part.kind !== "code") last.text += part.text;
    else parts.push(part);
    start += part.text.length;
  }

  for (const { lines, fence } of splitAtFences(linesOf(text))) {
    // Code is full of signs and needs no parser, so it pays only for its opening line.
    if (fence && afford([fence.marks])) {
      add({ kind: "code", start, text: lines.join(""), ...codeOf(lines, fence) });
      continue;
    }
    for (const block of blocksOf(lines)) {
      add({ kind: afford(block) ? "markdown" : "plain", start, text: block.join("") });
    }
  }
  return parts;
}

/** Gives a function that pays for a block if it can, and says whether it did. */
function newAllowance(): (block: string[]) => boolean {
  const left = { ...TEXT_LIMITS };
  const measures = Object.keys(left) as (keyof Cost)[];
  return (block) => {
    const cost = costOf(block);
    if (!cost || measures.some((measure) => cost[measure] > left[measure])) return false;
    for (const measure of measures) left[measure] -= cost[measure];
    return true;
  };
}

function costOf(lines: string[]): Cost | undefined {
  const text = lines.join("");
  if (text.length > BLOCK_LIMITS.characters || TOO_DEEP.test(text)) return undefined;
  const signs = text.match(SIGN)?.length ?? 0;
  if (signs > BLOCK_LIMITS.signs) return undefined;
  // A table's short rows are filled up, so one wide row makes cells in every line.
  const cells = lines.length * Math.max(...lines.map((line) => line.split("|").length - 1));
  return { lines: lines.length, signs: signs + cells, rereading: signs * text.length };
}

function linesOf(text: string): string[] {
  return text.match(LINE) ?? [];
}

/** Each block keeps the blank lines that follow it. */
function blocksOf(lines: string[]): string[][] {
  const blocks: string[][] = [];
  let afterBlank = true;
  for (const line of lines) {
    const blank = /^[ \t\r\n]*$/.test(line);
    if (blocks.length === 0 || (afterBlank && !blank)) blocks.push([]);
    blocks.at(-1)?.push(line);
    afterBlank = blank;
  }
  return blocks;
}

interface Fence {
  indent: number;
  marks: string;
  language: string;
}

function splitAtFences(lines: string[]): { lines: string[]; fence?: Fence }[] {
  let section: { lines: string[]; fence?: Fence } = { lines: [] };
  const sections = [section];
  function begin(fence?: Fence) {
    section = { lines: [], fence };
    sections.push(section);
  }
  for (const line of lines) {
    const { fence } = section;
    const [, indent = "", marks, language = ""] = (!fence && FENCE.exec(line)) || [];
    if (marks) begin({ indent: indent.length, marks, language });
    section.lines.push(line);
    if (fence && closes(line, fence)) begin();
  }
  return sections;
}

function closes(line: string, { marks }: Fence): boolean {
  const written = line.trim();
  return written.startsWith(marks) && !/[^`~]/.test(written);
}

function codeOf([, ...lines]: string[], fence: Fence) {
  if (closes(lines.at(-1) ?? "", fence)) lines.pop();
  const indent = new RegExp(`^[ \\t]{0,${fence.indent}}`);
  const code = lines.map((line) => line.replace(indent, "")).join("");
  return { language: fence.language || undefined, code: code.replace(/\r?\n$/, "") };
}
