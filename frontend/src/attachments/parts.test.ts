import { expect, test } from "vitest";
import { partsOf } from "./parts";

function cut(text: string, size: number): string[] {
  return partsOf(text, size).map(({ start, end }) => text.slice(start, end));
}

test("parts end at a line's end when one is near", () => {
  expect(cut("one two\nthree\nfour", 10)).toEqual(["one two\n", "three\nfour"]);
});

test("a long line loses nothing, and no character is cut in half", () => {
  expect(cut("a🎉🎉🎉🎉", 4)).toEqual(["a🎉", "🎉🎉", "🎉"]);
});
