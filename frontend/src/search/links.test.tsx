import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Turn } from "../api/types";
import { Markdown } from "../markdown/markdown";
import { aResult, aRun, aSearch, aTurn } from "../testing/builders";
import { RunLinks, TurnLinks } from "./links";
import Searches from "./searches";

function searchedFor(...urls: string[]): Turn {
  const sources = urls.map((url) => aResult({ url, title: "<b>Title</b>" }));
  return aTurn({ searches: [aSearch({ sources })] });
}

function isMarked(text: string, { web_search = true, unsourced_links = [] as string[] } = {}) {
  const turns = [searchedFor("https://www.a.example/caf%C3%A9/", "https://a.example/@b.example")];
  const html = renderToStaticMarkup(
    <RunLinks run={aRun({ web_search, turns })}>
      <TurnLinks turn={aTurn({ unsourced_links })}>
        <Markdown text={text} />
      </TurnLinks>
    </RunLinks>,
  );
  return html.includes("not from a search");
}

test.each(["[x](http://WWW.a.example/café#top)", "www.a.example/café"])(
  "%s was returned",
  (text) => {
    expect(isMarked(text)).toBe(false);
  },
);

test.each([
  "[https://www.a.example/café](https://b.example)",
  "https://www.a.example/café?secret=1",
  "[x](https://a.example%2F@b.example)",
  "![x](https://b.example/x.png)",
  "[x](https://)",
])("%s is marked, though the server did not list it", (text) => {
  expect(isMarked(text)).toBe(true);
});

test("a link that the server lists is marked, though a later search returned it", () => {
  expect(isMarked("www.a.example/café", { unsourced_links: ["www.a.example/café"] })).toBe(true);
});

test("a run without search has no marks", () => {
  expect(isMarked("https://b.example", { web_search: false })).toBe(false);
});

test("only a web address becomes a source's link", () => {
  const html = renderToStaticMarkup(
    <Searches turn={searchedFor("javascript:alert(1)", "https://a.example")} />,
  );
  expect(html.match(/href="[^"]*"/g)).toEqual(['href="https://a.example/"']);
});
