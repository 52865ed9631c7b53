import type { Context } from "../api/types";

/** What matches, and what each of its characters costs on top of an English one. */
const SURCHARGES: [RegExp, number][] = [
  [/[!-/:-@[-`{-~\t\n]+/g, 0.6],
  [/[0-9]+/g, 0.1],
  [/ ?[0-9](?![0-9])| (?=[0-9])/g, 0.75],
  [/[A-Za-z0-9+/]{24,}/g, 0.3],
  [/[\u0080-\u036f]+/g, 1],
  [/[\u0370-\u0e7f]+/g, 0.25],
  [/[\u1e00-\u206f\u3000-\ud7af\uff00-\uffef]+/g, 0.95],
  [/[\u0e80-\u1dff\u2070-\u2fff\ud7b0-\ufeff\u{10000}-\u{10ffff}]+/gu, 2.2],
];

/** The twin of the server's estimate, which errs on the high side. */
export function estimateTokens(text: string): number {
  const characters = (piece: string) => [...piece].length;
  const more = SURCHARGES.map(
    ([kind, cost]) => cost * characters(text.match(kind)?.join("") ?? ""),
  );
  return Math.round(more.reduce((sum, each) => sum + each, characters(text) / 3.5));
}

export type Level = "roomy" | "filling" | "compacts-first" | "overflows";

export interface Reading {
  context: Context;
  /** The question, and any change to the note: what the server has not seen yet. */
  draftTokens: number;
  tokens: number;
  percent: number;
  level: Level;
}

export function readingOf(context: Context, draftTokens: number): Reading {
  const tokens = context.used_tokens + draftTokens;
  const percent = Math.round((100 * tokens) / context.limit_tokens);
  return { context, draftTokens, tokens, percent, level: levelOf(context, tokens) };
}

function levelOf({ compact_at, reject_at, compactable_tokens }: Context, tokens: number): Level {
  if (tokens <= reject_at) return tokens < compact_at ? "roomy" : "filling";
  return tokens - compactable_tokens <= reject_at ? "compacts-first" : "overflows";
}

export const LEVEL_WORDS: Record<Level, string> = {
  roomy: "There is room for this question.",
  filling: "This question fits, but the window is filling up.",
  "compacts-first": "The chat will be compacted first, to make room for this question.",
  overflows: "This question will probably not fit.",
};
