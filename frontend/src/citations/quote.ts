import type { Turn } from "../api/types";
import { toUtf16 } from "../lib/code-points";
import { excerpt } from "../markdown/excerpt";

/** A turn's passage as Markdown that reads on its own. A table's row has its header's names. */
export function quoteOf({ text, passages, cut_off }: Turn, passageId: string | undefined): string {
  const passage = passages.find(({ id }) => id === passageId);
  if (!passage) return "";
  const header = passage.header && toUtf16(text, passage.header);
  const names = header ? text.slice(header.start, header.end) : "";
  return excerpt(text, toUtf16(text, passage), cut_off, names);
}
