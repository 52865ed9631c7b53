import type { Element, ElementContent, Root, Text } from "hast";
import type { Span } from "../lib/code-points";

const ENTITY = /&#?\w+;/y;

/**
 * Highlights what a span of the Markdown source became, and gives each highlighted element
 * `data-cited`. It goes by position, since the same words may occur twice.
 */
export function markSpan(tree: Root, source: string, span: Span): void {
  const overlaps = ({ start, end }: Span) => start < span.end && end > span.start;

  function markChildren(parent: Root | Element, bounds: Span): void {
    // The autolinker makes nodes with no position. They follow on from the node before them.
    let cursor = bounds.start;

    function visit(node: ElementContent): ElementContent[] {
      const place = placeOf(node);
      if (node.type === "text") {
        if (!place && node.value.trim() === "") return [node];
        const offsets = align(node.value, source, place ?? { start: cursor, end: bounds.end });
        cursor = (offsets.at(-1) ?? cursor) + 1;
        return markText(node, offsets, span);
      }
      if (node.type !== "element") return [node];
      if (!place) {
        node.children = node.children.flatMap(visit);
        return [node];
      }
      cursor = place.end;
      if (!overlaps(place)) return [node];
      if (node.tagName === "code" || node.tagName === "img") return [marked(node)];
      if (node.tagName === "tr" || node.tagName === "pre") node.properties.dataCited = "";
      else markChildren(node, place);
      return [node];
    }

    parent.children = parent.children.flatMap((node) =>
      node.type === "element" || node.type === "text" ? visit(node) : [],
    );
  }

  markChildren(tree, { start: 0, end: source.length });
}

function placeOf({ position }: ElementContent): Span | undefined {
  const start = position?.start.offset;
  const end = position?.end.offset;
  return start === undefined || end === undefined ? undefined : { start, end };
}

/** Where each unit of `text` is in the source, which also has escapes, indents and `>` marks. */
function align(text: string, source: string, within: Span): number[] {
  const offsets: number[] = [];
  let cursor = within.start;
  for (const character of text) {
    ENTITY.lastIndex = cursor;
    const entity = ENTITY.exec(source)?.[0];
    let at = cursor;
    if (entity && !text.startsWith(entity, offsets.length)) {
      cursor += entity.length;
    } else {
      const found = source.indexOf(character, cursor);
      if (found >= 0 && found < within.end) {
        at = found;
        cursor = found + character.length;
      }
    }
    for (let unit = 0; unit < character.length; unit++) offsets.push(at + unit);
  }
  return offsets;
}

function markText(node: Text, offsets: number[], span: Span): ElementContent[] {
  const first = offsets.findIndex((offset) => offset >= span.start);
  const last = offsets.findLastIndex((offset) => offset < span.end);
  if (first < 0 || last < first) return [node];
  const piece = (from: number, to?: number): Text => ({
    type: "text",
    value: node.value.slice(from, to),
  });
  return [piece(0, first), marked(piece(first, last + 1)), piece(last + 1)];
}

function marked(node: ElementContent): Element {
  return { type: "element", tagName: "mark", properties: { dataCited: "" }, children: [node] };
}
