import { expect, test } from "vitest";
import { aSource } from "../testing/builders";
import { blocksOf, placeOf, widen } from "./ranges";
import { colour } from "./tokens";

const numbered = (...texts: string[]) => texts.map((text, at) => ({ number: at + 7, text }));

test("lines that follow each other are one block, in the file's order", () => {
  const source = aSource("S2", [10, 9, 30, 11], { kind: "code", path: "src/a.py" });
  expect(blocksOf(source.passages)).toMatchObject([
    { start: 9, end: 11 },
    { start: 30, end: 30 },
  ]);
  expect(placeOf({ source, passages: source.passages })).toBe("src/a.py:9-11,30");
});

test("context stops at the first line, and joins ranges that it makes meet", () => {
  const ranges = [3, 14, 26].map((line) => ({ start: line, end: line }));
  expect(widen(ranges, 5)).toEqual([
    { start: 1, end: 19 },
    { start: 21, end: 31 },
  ]);
});

test("a string keeps its colour over its lines, and no character is lost", () => {
  const lines = numbered('x = """one', "", 'two""" if y else "<b>"');
  const coloured = colour("src/a.PY", lines);
  expect(coloured[2]?.tokens[0]).toEqual({ text: 'two"""', className: "hljs-string" });
  expect(
    coloured.map(({ number, tokens }) => ({
      number,
      text: tokens.map(({ text }) => text).join(""),
    })),
  ).toEqual(lines);
});

test.each([
  ["an unknown language", "notes.constructor", "if x"],
  ["a very long line", "a.js", "if (x) y;".repeat(200)],
])("%s stays plain", (_, path, text) => {
  expect(colour(path, numbered(text))).toEqual([{ number: 7, tokens: [{ text }] }]);
});
