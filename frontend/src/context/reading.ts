import type { Context } from "../api/types";

/** The twin of the server's estimate, which errs on the high side. */
export function estimateTokens(text: string): number {
  const dense = text.length - text.replace(/[!-@[-`{-~]/g, "").length;
  const plain = new TextEncoder().encode(text).length - dense;
  return Math.round(plain / 3.5 + dense * 0.8);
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
