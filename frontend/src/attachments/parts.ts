/** A browser lays out this much at once without a pause, in any script. */
export const PART_CHARS = 30_000;

/** Cuts a text into parts that join up to it again, at line ends where it can. */
export function partsOf(text: string, size = PART_CHARS): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > size) {
    const most = text.slice(start, start + size);
    const lines = most.lastIndexOf("\n") + 1;
    const part = lines > size / 2 ? most.slice(0, lines) : most.replace(/[\uD800-\uDBFF]$/, "");
    parts.push(part);
    start += part.length;
  }
  return [...parts, text.slice(start)];
}
