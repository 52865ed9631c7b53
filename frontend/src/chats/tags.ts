import { MAX_TAG_CHARS, MAX_TAGS_PER_CHAT } from "../composer/limits";
import { countCodePoints } from "../lib/code-points";

const MAX_SUGGESTIONS = 12;

function asTag(typed: string): string {
  return typed.trim().replace(/\s+/g, " ").toLowerCase();
}

/** Adds what was typed, where a comma divides two tags. None is added twice. */
export function withTyped(tags: string[], typed: string): string[] {
  return [...new Set([...tags, ...typed.split(",").map(asTag).filter(Boolean)])];
}

/** Why a chat cannot have these tags, if it cannot. */
export function problemWith(tags: string[]): string | undefined {
  const longest = Math.max(0, ...tags.map(countCodePoints));
  if (longest > MAX_TAG_CHARS) {
    return `A tag can have ${MAX_TAG_CHARS} characters, and this one has ${longest}. Shorten it.`;
  }
  const extra = tags.length - MAX_TAGS_PER_CHAT;
  if (extra <= 0) return undefined;
  return `A chat can have ${MAX_TAGS_PER_CHAT} tags, and that would make ${tags.length}. Remove ${extra}.`;
}

/** Those of the tags in use that the chat lacks, and that hold the tag being typed. */
export function suggest(inUse: string[], tags: string[], typed: string): string[] {
  const begun = asTag(splitLast(typed).begun);
  return inUse
    .filter((tag) => !tags.includes(tag) && tag.includes(begun))
    .slice(0, MAX_SUGGESTIONS);
}

/** Divides the field's text at its last comma. */
export function splitLast(typed: string): { finished: string; begun: string } {
  const start = typed.lastIndexOf(",") + 1;
  return { finished: typed.slice(0, start), begun: typed.slice(start) };
}
