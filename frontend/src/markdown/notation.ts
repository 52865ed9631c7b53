// Where a sign that Markdown would read is only a sign. Each test looks at `source` from `at` on.
// `exports/syntax.py` has the same rules, and `readings.json` holds both to them.

/** As in the exports. A longer formula is shown as its source. */
export const MAX_FORMULA_CHARS = 2000;

const PRODUCT = /(?<=[0-9A-Za-zα-ω)\]%])\*(?:[0-9A-Za-zα-ω(]|\*\d)/y;
const OPEN_EMPHASIS = /(?<![0-9A-Za-z*)\]%])(\*\*?)[0-9A-Za-z][^*\n]*$/;
const LOOK_BACK_CHARS = 100;
const MAX_FORMULA_LINES = 40;
/** A cell that opens with the tag is more likely to be about it. */
const BREAK_TAG = /(?<!\| ?)<br ?\/?>/iy;
const BODY = `{1,${MAX_FORMULA_CHARS}}`;
const DOLLARS = new RegExp(`(?<![0-9A-Za-z])\\$([^$\`\\n]${BODY})\\$(?!(?!th\\b)[\\w{($])`, "y");
const BRACKETS = new RegExp(String.raw`\\\[(.${BODY}?)\\\]`, "sy");
const BRACKET_LINE = /\\\[(.*?)(?:\\\](.*))?$/my;
const DOLLAR_LINE = /\$\$+[ \t]*$/my;
const COMMAND = /\\[A-Za-z]/;
const TEX = /\\[A-Za-z]|\^|_\{/;
const OPERATOR = /[=+<>^]|(?<!\\)_/;

/** The `*` of `2*3` and `a*b`, and the `**` of `x**2`. Gives how many signs there are, or 0. */
export function productLength(source: string, at: number): number {
  const signs = matchAt(PRODUCT, source, at)?.[0].slice(0, -1);
  if (!signs) return 0;
  const betweenDigits = /^\d\*+\d$/.test(source.slice(at - 1, at + signs.length + 1));
  const opened = OPEN_EMPHASIS.exec(source.slice(Math.max(0, at - LOOK_BACK_CHARS), at));
  return opened?.[1] === signs && !betweenDigits ? 0 : signs.length;
}

export function breakTagLength(source: string, at: number): number {
  return matchAt(BREAK_TAG, source, at)?.[0].length ?? 0;
}

/** `$O(n)$` is a formula. `$5 and $10`, `$HOME/$USER` and `cost ($) or fee ($)` are not. */
export function opensDollarFormula(source: string, at: number): boolean {
  if (source.startsWith("$$", at)) return true;
  const body = matchAt(DOLLARS, source, at)?.[1];
  if (!body) return false;
  if (body !== body.trim()) return body.startsWith(" ") && body.endsWith(" ") && TEX.test(body);
  if (/^[)\],.;:/*"']|[([,;:/"\\]$/.test(body)) return false;
  const priceAndWords = /^\d/.test(body) && /[ /][A-Za-z]{2}/.test(body);
  return !priceAndWords || TEX.test(body);
}

/** `\(x\)` and `\[x^2\]` are formulas. `array\[i+1\]` and `\[1\]` are escaped brackets. */
export function opensBackslashFormula(source: string, at: number): boolean {
  if (source.startsWith("\\(", at)) return true;
  const body = matchAt(BRACKETS, source, at)?.[1] ?? "";
  const isIndex = /[0-9A-Za-z)\]]/.test(source.charAt(at - 1));
  return isIndex ? COMMAND.test(body) : isMaths(body);
}

/** The library's block would run on to the end of the text from a line such as `\[1\] Smith`. */
export function opensBracketBlock(source: string, at: number): boolean {
  const [line, body = "", after = ""] = matchAt(BRACKET_LINE, source, at) ?? [];
  return line !== undefined && !after.trim() && (line.trim() === "\\[" || isMaths(body));
}

/** The library's block would hide whatever follows the signs on their line. */
export function opensDollarBlock(source: string, at: number): boolean {
  return matchAt(DOLLAR_LINE, source, at) !== null;
}

/** Where a `$$` formula of several lines is closed, if no line of it leaves its quote or item. */
export function closerOfDollarLines(source: string, at: number): number | undefined {
  const indent = source.slice(source.lastIndexOf("\n", at) + 1, at);
  if (!source.startsWith("$$", at) || !/^[ >]*$/.test(indent)) return undefined;
  const closer = source.slice(0, at + MAX_FORMULA_CHARS).indexOf("$$", at + 2);
  if (closer < 0 || !matchAt(DOLLAR_LINE, source, closer)) return undefined;
  const [, ...lines] = source.slice(at, closer + 2).split("\n");
  const staysInside = (line: string) => line.startsWith(indent) && line.slice(indent.length).trim();
  const fits = lines.length > 0 && lines.length < MAX_FORMULA_LINES;
  return fits && lines.every(staysInside) ? closer : undefined;
}

function isMaths(body: string): boolean {
  const isPadded = body.trim() !== "" && body.startsWith(" ") && body.endsWith(" ");
  return isPadded || COMMAND.test(body) || OPERATOR.test(body);
}

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}
