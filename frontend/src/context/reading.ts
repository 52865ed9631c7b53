import type { Context } from "../api/types";

export type Level = "roomy" | "filling" | "compacts-first" | "overflows";

export interface Reading {
  context: Context;
  percent: number;
  level: Level;
}

export function readingOf(context: Context): Reading {
  const percent = Math.round((100 * context.used_tokens) / context.limit_tokens);
  return { context, percent, level: levelOf(context) };
}

function levelOf(context: Context): Level {
  const { used_tokens: tokens, compact_at, reject_at, compactable_tokens } = context;
  if (tokens <= reject_at) return tokens < compact_at ? "roomy" : "filling";
  return tokens - compactable_tokens <= reject_at ? "compacts-first" : "overflows";
}

export const LEVEL_WORDS: Record<Level, string> = {
  roomy: "There is room for this question.",
  filling: "This question fits, but the window is filling up.",
  "compacts-first": "The chat will be compacted first, to make room for this question.",
  overflows: "This question will probably not fit.",
};
