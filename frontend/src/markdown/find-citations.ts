import type { Element, ElementContent, Root } from "hast";

// These follow `server/roundtable/provenance/citing.py`.
const SOURCE = String.raw`S\d{1,6}`;
const NUMBERS = String.raw`\.\d{1,7}(?:[-–](?:${SOURCE}\.)?\d{1,7})?`;
const ID = `${SOURCE}(?:${NUMBERS})?`;
const several = (id: string) => `${id}(?:[,;、， ]{1,2}${id}){0,49}`;
/** IDs that fill a pair of brackets, or a passage's ID among other words. */
const CITATION = new RegExp(
  [
    String.raw`[\[【] ?${several(ID)} ?[\]】]`,
    String.raw`\(${several(SOURCE + NUMBERS)}\)`,
    String.raw`(?<![\w/.-])${SOURCE}${NUMBERS}(?!\w|\.\d)`,
  ].join("|"),
  "g",
);
const EACH_ID = new RegExp(ID, "g");
const STOPS = ".,;:!?。，、";

/** A button cannot stand inside a link, and an ID in code is not a citation. */
const LEFT_ALONE = ["a", "code", "pre"];

/**
 * Wraps what looks like a citation of sources in `<cite data-references>`.
 * Whether it is one is decided when it is drawn. It must run after `markSpan`.
 */
export function findCitations(tree: Root): void {
  tree.children = tree.children.flatMap((node) =>
    node.type === "element" || node.type === "text" ? visit(node) : [],
  );
}

function visit(node: ElementContent): ElementContent[] {
  if (node.type === "text") return split(node.value, (value) => ({ type: "text", value }));
  if (node.type !== "element" || LEFT_ALONE.includes(node.tagName)) return [node];
  const [only] = node.children;
  // A citation is lifted out of a highlight, so that its button, which may have the focus, is
  // not replaced when the highlight comes or goes.
  if (node.tagName === "mark" && only?.type === "text") {
    return split(only.value, (value) => ({ ...node, children: [{ type: "text", value }] }));
  }
  node.children = node.children.flatMap(visit);
  return [node];
}

function split(text: string, nodeOf: (piece: string) => ElementContent): ElementContent[] {
  const nodes: ElementContent[] = [];
  let end = 0;
  for (const { 0: written, index } of text.matchAll(CITATION)) {
    if (index > end) nodes.push(nodeOf(text.slice(end, index)));
    end = index + written.length;
    // A line may break after a button, which would leave the full stop on a line of its own.
    const stop = STOPS.includes(text.charAt(end)) ? text.charAt(end) : "";
    const children = [cite(written, nodeOf(written)), ...(stop ? [nodeOf(stop)] : [])];
    nodes.push({
      type: "element",
      tagName: "span",
      properties: { className: ["citing"] },
      children,
    });
    end += stop.length;
  }
  if (end < text.length) nodes.push(nodeOf(text.slice(end)));
  return nodes;
}

function cite(written: string, text: ElementContent): Element {
  const properties = {
    dataReferences: written.match(EACH_ID)?.join(" "),
    dataBracketed: /^[[【]/.test(written),
  };
  return { type: "element", tagName: "cite", properties, children: [text] };
}
