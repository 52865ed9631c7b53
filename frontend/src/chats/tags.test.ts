import { expect, test } from "vitest";
import { problemWith, suggest, withTyped } from "./tags";

test("typed tags are divided at commas, kept in lower case, and not repeated", () => {
  expect(withTyped(["work"], " Work,, Q3   Plans ,ÉTÉ")).toEqual(["work", "q3 plans", "été"]);
  expect(withTyped(["a, b"], " , ")).toEqual(["a, b"]);
});

test("a limit is named with how far it was passed, in the server's characters", () => {
  const ten = [..."abcdefghij"];
  expect(problemWith([])).toBeUndefined();
  expect(problemWith(ten)).toBeUndefined();
  expect(problemWith([...ten, "k", "l"])).toBe(
    "A chat can have 10 tags, and that would make 12. Remove 2.",
  );
  expect(problemWith(["🦓".repeat(40)])).toBeUndefined();
  expect(problemWith(["🦓".repeat(41)])).toContain("40 characters, and this one has 41");
});

test("suggestions follow the tag being typed, and leave out the chat's own", () => {
  const inUse = ["work", "homework", "travel"];
  expect(suggest(inUse, ["work"], "")).toEqual(["homework", "travel"]);
  expect(suggest(inUse, [], "travel, WOR")).toEqual(["work", "homework"]);
  expect(suggest([..."abcdefghijklmnop"], [], "")).toHaveLength(12);
});
