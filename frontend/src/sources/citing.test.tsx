import type { ReactNode } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Run, Turn } from "../api/types";
import { Markdown } from "../markdown/markdown";
import { aRun, aSource, aTurn } from "../testing/builders";
import { RunCiting, TurnCiting } from "./citing";
import { QuotedSource } from "./quoted-source";

const sources = [
  aSource("S2", [4, 5, 6]),
  aSource("S3", [1], { kind: "web", url: "https://a.example/page" }),
];
const TURN = { sources: ["S2.4", "S2.5", "S3.1"], unknown_sources: ["S9.1", "S2.4-60"] };

/** The text, with {where a button leads}, !an unknown source! and «a highlight». */
function read(content: ReactNode, run: Partial<Run> = {}): string {
  return renderToStaticMarkup(<RunCiting run={aRun({ sources, ...run })}>{content}</RunCiting>)
    .replace(/<button[^>]*data-place="(S[^"]*)".*?<\/button>/g, "{$1}")
    .replace(/<span[^>]*data-unknown.*?<\/svg>(.*?)<\/span>/g, "!$1!")
    .replace(/<mark[^>]*>(.*?)<\/mark>/g, "«$1»")
    .replace(/<[^>]*>/g, "")
    .trim();
}

function inTurn(text: string, turn: Partial<Turn> = TURN, cited?: { start: number; end: number }) {
  return read(
    <TurnCiting turn={aTurn(turn)}>
      <Markdown text={text} cited={cited} />
    </TurnCiting>,
  );
}

test.each([
  ["23 firms [S2.4].", "23 firms {S2.4}."],
  ["[S2.4, S3.1] and [S2.4][S2.5]", "{S2.4} {S3.1} and {S2.4}{S2.5}"],
  ["**So [S2.4-5]** (S3.1), as S2.5 says", "So {S2.4-5} {S3.1}, as {S2.5} says"],
  ["它可以【S2.4、S3.1】。", "它可以{S2.4} {S3.1}。"],
  ["All that this turn cites of [S2]", "All that this turn cites of {S2.4-5}"],
  ["| a |\n|---|\n| b [S2.4] |", "ab {S2.4}"],
  ["[S2.4, S9.1] [S2.4-60]", "{S2.4} !S9.1 unknown source! !S2.4-60 unknown source!"],
  ["[the page](https://a.example/page/#top)", "the page {S3.1}"],
  ["[S2.4](https://b.example)", "S2.4"],
  ["`[S2.4]` and Amazon (S3), S3 or [S3 buckets]", "[S2.4] and Amazon (S3), S3 or [S3 buckets]"],
  ["Figure S7.2 and iOS2.4 and S2.4.1", "Figure S7.2 and iOS2.4 and S2.4.1"],
])("in a turn, %j reads %j", (text, expected) => {
  expect(inTurn(text)).toBe(expected);
});

test("a turn that the server has not read has only text", () => {
  expect(inTurn("So [S2.4] [S9.1].", {})).toBe("So [S2.4] [S9.1].");
});

test("a highlight goes round a citation, and over what only looks like one", () => {
  expect(inTurn("No. Yes [S2.4] or S7.2. No.", TURN, { start: 4, end: 23 })).toBe(
    "No. «Yes »{S2.4}« or »«S7.2»«.» No.",
  );
});

test("a conclusion's IDs are held against the run's sources, once it is whole", () => {
  const text = <Markdown text="[S2.4-6] [S2.5-9] [S8] Figure S8.1" />;
  expect(read(text, { conclusion: "" })).toBe(
    "{S2.4-6} !S2.5-9 unknown source! !S8 unknown source! Figure S8.1",
  );
  expect(read(text)).toBe("[S2.4-6] [S2.5-9] [S8] Figure S8.1");
});

test("a source's words stay text, a row has its header, and withheld text is said to be", () => {
  const quote = (text: string, cells: [string, string][] = [], withheld = false, warning = "") => (
    <QuotedSource
      source={aSource("S1", [], { title: "", withheld })}
      passages={[{ id: "S1.1", locator: "", text, cells, warning }]}
    />
  );
  expect(read(quote("**<b>** [S2.4]"))).toBe("**&lt;b&gt;** [S2.4]S1.1");
  expect(renderToStaticMarkup(quote("Cost\n40", [["Cost", "40"]]))).toMatch(
    /<dt[^>]*>Cost<\/dt><dd[^>]*>40<\/dd>/,
  );
  expect(read(quote("305", [], false, "A tangled table."))).toContain("A tangled table.305");
  expect(read(quote("", [], true))).toBe("The owner left this text out.S1.1");
});
