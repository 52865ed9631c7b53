import { expect, test } from "vitest";
import { countCodePoints } from "../lib/code-points";
import { aPassage, aTurn } from "../testing/builders";
import { quoteOf } from "./quote";

test.each([
  ["| Load | Fit |", "| Light | Redis |", "Load: Light · Fit: Redis"],
  ["| | Fit |\n|---|---|", "| a \\| b | Redis | more |", "a \\| b · Fit: Redis · more"],
  ["Load | Fit", "Light | Redis", "Load: Light · Fit: Redis"],
])("a row under %j is quoted with its header", (header, row, expected) => {
  const text = `🎉\n\n${header}\n${row}`;
  const place = (part: string) => {
    const start = countCodePoints(text.slice(0, text.indexOf(part)));
    return { start, end: start + part.length };
  };
  const passages = [aPassage("T1.2", { ...place(row), header: place(header) })];
  expect(quoteOf(aTurn({ text, passages }), "T1.2")).toBe(expected);
});
