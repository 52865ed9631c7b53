import type { Nodes } from "mdast";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { openingSentence, plainText } from "../map/plain-text";
import { excerpt } from "./excerpt";
import { BLOCK_LIMITS, divide, TEXT_LIMITS } from "./limits";
import { Markdown } from "./markdown";
import { parse } from "./syntax";

const MAX_REPLY_CHARS = 200_000;
const RUNS = ["*", "_a_", "- ", ">", "<", "[", "$"];
const OTHER_RUNS = ["]", "*a ", " a*", "1. ", "- a\n", "a\n", "\n", "|", "|-", "\\(", "`a ", "a "];
const JOINTS = ["", "a", "\n", "\r", "\n\n", "\n```\n", "\n    ```\n", "\n$$\n", "\n|a|\n|-|\n"];

const kindsOf = (text: string) => divide(text).map(({ kind }) => kind);

function nodesOf(node: Nodes, depth = 0): { node: Nodes; depth: number }[] {
  const children = "children" in node ? node.children : [];
  return [{ node, depth }, ...children.flatMap((child) => nodesOf(child, depth + 1))];
}

test("whatever a text is made of, none is lost and the parser gets a bounded share", () => {
  let seed = 7;
  function below(limit: number) {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  }
  const pick = (options: string[]) => options[below(options.length)] ?? "";

  for (let sample = 0; sample < 25; sample++) {
    let text = "";
    while (text.length < MAX_REPLY_CHARS) {
      text += pick([...RUNS, ...OTHER_RUNS]).repeat(2 ** (2 + below(14))) + pick(JOINTS);
    }
    const parts = divide(text);
    expect(parts.map((part) => part.text).join("") === text).toBe(true);
    expect(parts.every((part) => text.startsWith(part.text, part.start))).toBe(true);

    // The parser's own tree says what it was made to do, whatever the measuring took a block to be.
    const parsed = parts.filter(({ kind }) => kind === "markdown").map((part) => part.text);
    expect(parsed.join("").split(/[*_[\]<>$]/).length - 1).toBeLessThanOrEqual(TEXT_LIMITS.signs);
    const nodes = parsed.flatMap((source) =>
      nodesOf(parse(source)).map(({ node, depth }) => {
        const { start, end } = node.position ?? {};
        const inline = node.type === "paragraph" ? source.slice(start?.offset, end?.offset) : "";
        return { depth, length: inline.length, signs: inline.split(/[*_[\]<$]/).length - 1 };
      }),
    );
    const over = nodes.filter(
      ({ depth, length, signs }) =>
        depth > BLOCK_LIMITS.signs / 2 ||
        length > BLOCK_LIMITS.characters ||
        signs > BLOCK_LIMITS.signs,
    );
    expect(over).toEqual([]);
    expect(nodes.length).toBeLessThan(2 * (TEXT_LIMITS.signs + TEXT_LIMITS.lines));
  }
}, 120_000);

test.each(RUNS)("a run of %j is shown as written, between blocks that are formatted", (unit) => {
  const run = `${unit.repeat(MAX_REPLY_CHARS / unit.length)}end`;
  const text = `**One.**\n\n${run}\n\n**Two`;
  const cited = { start: text.indexOf("end"), end: text.indexOf("end") + 3 };
  const html = renderToStaticMarkup(<Markdown text={text} cited={cited} unfinished />).replaceAll(
    "<wbr/>",
    "",
  );

  expect(html.match(/<strong>.*?</g)).toEqual(["<strong>One.<", "<strong>Two<"]);
  expect(html.includes(`${renderToStaticMarkup(run.slice(0, -3))}<mark data-cited="">end<`)).toBe(
    true,
  );
  expect(plainText(run) === run).toBe(true);
  expect(excerpt(text, cited, false)).toBe("end");
  expect(openingSentence(run).slice(0, 9)).toBe(run.slice(0, 9));
});

test("a long reply of the usual kind is formatted whole", () => {
  const section = `## A heading\n\n${"Some **bold** words, `code` and plain ones, for $5. ".repeat(6)}

- One *item* with [a link](https://example.invalid)\n- Another\n\n`;
  const table = `| a | b | c | d |\n|-|-|-|-|\n${"| **Name** | some words | $40 | `id` |\n".repeat(150)}`;
  const text = section.repeat(140) + table;
  expect(text.length).toBeGreaterThan(60_000);
  expect(kindsOf(text)).toEqual(["markdown"]);
});

test("long code stays code, and leaves the rest its share", () => {
  const code = "items[i] = a * b;\n\n  *p = &q;\n".repeat(3000);
  const text = `**One.**\n\n \`\`\`\`c\n${code}\`\`\`\n \`\`\`\`\n**Two.**`;
  expect(divide(text)).toMatchObject([
    { kind: "markdown", text: "**One.**\n\n" },
    { kind: "code", language: "c", code: `${code.replaceAll("\n  ", "\n ")}\`\`\`` },
    { kind: "markdown", text: "**Two.**" },
  ]);
});

test.each([
  ["signs in a block", (over: number) => "[".repeat(BLOCK_LIMITS.signs + over)],
  ["characters in a block", (over: number) => "a".repeat(BLOCK_LIMITS.characters + over)],
  ["lines", (over: number) => "a\n".repeat(TEXT_LIMITS.lines + over)],
  ["levels", (over: number) => `${">".repeat(99 + over)}a`],
])("the limit on %s is exact", (_, textWith) => {
  expect([kindsOf(textWith(0)), kindsOf(textWith(1))]).toEqual([["markdown"], ["plain"]]);
});
