import { expect, test } from "vitest";
import { openingSentence, plainText } from "../map/plain-text";
import { excerpt } from "./excerpt";

/** The passage between « and ». */
function quote(annotated: string, unfinished = false): string {
  const [before = "", passage = "", after = ""] = annotated.split(/[«»]/);
  const span = { start: before.length, end: before.length + passage.length };
  return excerpt(before + passage + after, span, unfinished);
}

test.each([
  ["«**One.» Two.**", "**One.**"],
  ["- a\n    - **One. «*Two.» Three.* Four.**", "***Two.***"],
  ["**One. «Two.**» Three.", "**Two.**"],
  ["One. «Pass *args and 2*3.» Two*3.", "Pass *args and 2*3."],
  ["«| a<br>b | c \\| d |»", "a b · c \\| d"],
])("%j is quoted as %j", (text, meant) => expect(quote(text)).toBe(meant));

test.each([
  ["One. «It is **very imp»", "It is **very imp**"],
  ["**One. «Two»", "**Two**"],
  ["«**One.» Two", "**One.**"],
  ["«Pass *args.»\n\nTwo", "Pass *args."],
  ["«| a | `b»", "a · `b`"],
])("%j, broken off, is quoted as %j", (text, meant) => expect(quote(text, true)).toBe(meant));

test("a label on the map reads as the turn does", () => {
  expect(plainText("2*3*4 in array\\[0\\], $n^2$ for $5")).toBe("2*3*4 in array[0], n^2 for $5");
  expect(openingSentence("It is **very imp", true)).toBe("It is very imp");
});
