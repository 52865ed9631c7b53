// Where a sign that Markdown would read is only a sign. Each test looks at `source` from `at` on.
// `exports/syntax.py` has the same rules, and `readings.json` holds both to them.

/** As in the exports. A longer formula is shown as its source. */
export const MAX_FORMULA_CHARS = 2000;

const PRODUCT = /(?<=[0-9A-Za-zα-ω)\]%])\*(?:[0-9A-Za-zα-ω(]|\*\d)/y;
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
  return Math.max(0, (matchAt(PRODUCT, source, at)?.[0].length ?? 0) - 1);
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

function isMaths(body: string): boolean {
  return COMMAND.test(body) || OPERATOR.test(body);
}

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}
