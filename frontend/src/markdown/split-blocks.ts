const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,}|\$\$\s*$|\\\[\s*$)/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])(?:\s|$)/;
const LIST_ITEM_SO_FAR = /^\d+$/;

/**
 * Cuts streaming Markdown where what follows cannot change what came before, so that only the
 * last piece is parsed again as text arrives. The pieces join up to the text.
 */
export function splitBlocks(text: string): string[] {
  const blocks: string[] = [];
  let block = "";
  let closer: string | undefined;
  let afterBlank = false;
  let inList = false;

  for (const line of text.split(/(?<=\n)/)) {
    if (closer) {
      if (closes(line.trim(), closer)) closer = undefined;
    } else {
      const isItem = LIST_ITEM.test(line) || LIST_ITEM_SO_FAR.test(line);
      if (afterBlank && /^\S/.test(line) && !(inList && isItem)) {
        blocks.push(block);
        block = "";
        inList = false;
      }
      inList ||= isItem;
      closer = FENCE.exec(line)?.[1]?.trim().replace("[", "]");
    }
    afterBlank = line.trim() === "";
    block += line;
  }
  return [...blocks, block];
}

function closes(line: string, closer: string): boolean {
  const isCode = closer.startsWith("`") || closer.startsWith("~");
  return isCode ? line.startsWith(closer) && /^[`~]+$/.test(line) : line.endsWith(closer);
}
