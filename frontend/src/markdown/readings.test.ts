// The exports' tests read the same file, so that a page and a file show a text alike.
import type { Nodes } from "mdast";
import { expect, test } from "vitest";
import readings from "./readings.json";
import { parse } from "./syntax";
import { finish } from "./unfinished";

const TAGS: Partial<Record<Nodes["type"], string>> = {
  strong: "strong",
  emphasis: "em",
  delete: "del",
  code: "code",
  inlineCode: "code",
};

function shown(node: Nodes): string {
  if (node.type === "break") return "<break>";
  const own = "value" in node ? node.value.replaceAll("\n", " ") : "";
  const inner = "children" in node ? node.children.map(shown).join("") : own;
  if (node.type === "math" || node.type === "inlineMath") return `<math>${inner.trim()}</math>`;
  const tag = TAGS[node.type];
  return tag ? `<${tag}>${inner}</${tag}>` : inner;
}

test.each(readings.whole)("%j reads as %j", (text, meant) => {
  expect(shown(parse(text))).toBe(meant);
});

test.each(readings.unfinished)("%j, broken off, reads as %j", (text, meant) => {
  expect(shown(parse(finish(text)))).toBe(meant);
});
