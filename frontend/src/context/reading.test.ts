import { expect, test } from "vitest";
import type { Context } from "../api/types";
import { readingOf } from "./reading";

const CONTEXT: Context = {
  used_tokens: 600,
  limit_tokens: 1000,
  compact_at: 700,
  reject_at: 950,
  history_tokens: 400,
  oversized: [],
  attachment_tokens: 0,
  reserved_tokens: 200,
  limited_by: "one",
  compactable_tokens: 300,
  can_compact: true,
  compacting: false,
};

test.each([
  [99, "roomy"],
  [100, "filling"],
  [350, "filling"],
  [351, "compacts-first"],
  [650, "compacts-first"],
  [651, "overflows"],
])("a draft of %i tokens reads as %s", (draft, level) => {
  expect(readingOf({ ...CONTEXT, used_tokens: CONTEXT.used_tokens + draft }).level).toBe(level);
});
