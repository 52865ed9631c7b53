import { expect, test } from "vitest";
import { partsOf } from "./parts";

test("parts end at a line's end when one is near", () => {
  expect(partsOf("one two\nthree\nfour", 10)).toEqual(["one two\n", "three\nfour"]);
});

test("a long line loses nothing, and no character is cut in half", () => {
  expect(partsOf("a🎉🎉🎉🎉", 4)).toEqual(["a🎉", "🎉🎉", "🎉"]);
});
