import { renderToStaticMarkup } from "react-dom/server";
import { prerender } from "react-dom/static";
import { describe, expect, test } from "vitest";
import { countCodePoints, toUtf16 } from "../lib/code-points";
import { Markdown } from "./markdown";

function draw(text: string, streaming = false): string {
  const html = renderToStaticMarkup(<Markdown text={text} streaming={streaming} />);
  return html.replace(/^<div[^>]*>|<\/div>$/g, "");
}

/** Draws `text` with the passage between « and » cited, counted in code points as the server does. */
function cite(annotated: string): string {
  const [before = "", passage = "", after = ""] = annotated.split(/[«»]/);
  const text = before + passage + after;
  const start = countCodePoints(before);
  const cited = toUtf16(text, { start, end: start + countCodePoints(passage) });
  return renderToStaticMarkup(<Markdown text={text} cited={cited} />);
}

const marksIn = (html: string) =>
  [...html.matchAll(/<mark[^>]*>(.*?)<\/mark>/gs)].map(([, inner]) => inner?.replace(/<.*?>/g, ""));

describe.each([false, true])("text stays as written (streaming: %s)", (streaming) => {
  test.each([
    ["It is $5 or $10.", "<p>It is $5 or $10.</p>"],
    ["Use List<T> if a<b", "<p>Use List&lt;T&gt; if a&lt;b</p>"],
    ["20~25 and 30~35", "<p>20~25 and 30~35</p>"],
    ["**重要。**这是", "<p><strong>重要。</strong>这是</p>"],
    ["<script>go()</script>", "<p>&lt;script&gt;go()&lt;/script&gt;</p>"],
    ["[go](javascript:go())", "<p><span>go</span></p>"],
    ["[go](/signin)", "<p><span>go</span></p>"],
  ])("%s", (text, html) => expect(draw(text, streaming)).toBe(html));
});

test("an image is a link, and is never loaded", () => {
  const html = draw("![chart](https://example.invalid/a.png)");
  expect(html).toMatch(/<a href="https:\/\/example.invalid\/a.png".*noreferrer.*Image: chart/);
  expect(html).not.toMatch(/<img|<link/);
});

test("an image inside a link makes one link", () => {
  const html = draw("[![a](https://example.invalid/a.png)](https://example.invalid)");
  expect(html.match(/<a /g)).toHaveLength(1);
});

test.each(["\\(x^2\\)", "\\[x^2\\]", "$$\nx^2\n$$"])("%j is a formula", async (text) => {
  const { prelude } = await prerender(<Markdown text={text} />);
  expect(await new Response(prelude).text()).toContain('class="formula"');
});

test.each([
  "\\(\\def\\a{x}\\a\\)",
  `\\(${"x".repeat(2001)}\\)`,
  "\\(\\begin{alignedat}{999999999}a\\end{alignedat}\\)",
  "\\(\\begin {aligned at} {9e9}a\\end{alignedat}\\)",
])("a formula that could grow without bound is shown as its source (%#)", (text) =>
  expect(draw(text)).toBe(`<p><code>${text.slice(2, -2)}</code></p>`),
);

test("the start of a list's next item does not flash as a heading", () => {
  expect(draw("Steps:\n-", true)).toBe("<p>Steps:</p>");
});

test("unfinished emphasis is mended only while streaming", () => {
  expect(draw("a **bold", true)).toBe("<p>a <strong>bold</strong></p>");
  expect(draw("a **bold")).toBe("<p>a **bold</p>");
});

describe("a cited passage", () => {
  test.each([
    ["after emoji", "🎉👩‍👩‍👧 One. «Two 🎉.» Three.", ["Two 🎉."]],
    [
      "across emphasis",
      "**One. «Two** and `three` *four*.» Five.",
      ["Two", " and ", "three", " ", "four", "."],
    ],
    ["after escapes and entities", "\\*a\\* &copy; &amp; R&D; b. «amp © two.» c.", ["amp © two."]],
    ["in a quote of several lines", "> One\n> more. «Two\n> lines.» Three.", ["Two\nlines."]],
    ["in a nested item, with CRLF", "- a\r\n  - b\r\n    c. «d.»\r\n- e", ["d."]],
    ["after signs that are only signs", "2*3*4, a\\[0\\], $x$ <br>. «So 2*3.» Next.", ["So 2*3."]],
    ["in a heading", "## «Title»\n\nText.", ["Title"]],
    ["after a byte order mark", "\uFEFFOne. «Two.» Three.", ["Two."]],
    [
      "among bare links",
      'One "www.a.invalid". «Two "www.b.invalid".» Three.',
      ["Two &quot;", "www.b.invalid", "&quot;."],
    ],
  ])("is marked exactly %s", (_, text, marks) => expect(marksIn(cite(text))).toEqual(marks));

  test("is found by position, not by its words", () => {
    expect(cite("Yes. «Yes.» Yes.")).toContain('Yes. <mark data-cited="">Yes.</mark> Yes.');
  });

  test("keeps its place in a text that broke off", () => {
    const text = "In [0, 1) for 20~25. Two. **Three";
    const html = renderToStaticMarkup(
      <Markdown text={text} unfinished cited={{ start: 21, end: text.length }} />,
    );
    expect(marksIn(html)).toEqual(["Two. ", "Three"]);
  });

  test("marks one row of a table", () => {
    const html = cite("| a | b |\n|---|---|\n| 🎉 | 2 |\n«| 3 | 4 |»\n| 5 | 6 |");
    expect(html.match(/data-cited/g)).toHaveLength(1);
    expect(html).toContain('<tr data-cited=""><td>3</td>');
  });

  test("marks a whole code block", () => {
    const html = cite("One.\n\n«```\nx = 1\n```»\n\nTwo.");
    expect(html.match(/<[^>]*data-cited/g)).toEqual(['<div class="code-block" data-cited']);
  });
});
