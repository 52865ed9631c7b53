import { expect, test } from "vitest";
import type { BriefItem, Standing } from "../api/types";
import { aClaim } from "../testing/builders";
import { describeStanding, type Mark, markOf, marksIn } from "./marks";

const stood = (first: Standing["first"], last: Standing["last"]): Standing => ({
  seat: "A",
  first,
  last,
  passage_ids: [],
});

test.each<[BriefItem["section"], Standing["first"], Standing["last"], Mark]>([
  ["answer", "for", "for", "throughout"],
  ["answer", "against", "for", "for"],
  ["answer", "unknown", "for", "for"],
  ["answer", "for", "unknown", "began"],
  ["answer", "for", "withdrew", "withdrew"],
  ["answer", "for", "against", "against"],
  ["answer", "silent", "silent", "silent"],
  ["answer", "silent", "unknown", "unknown"],
  ["disagreement", "for", "for", "firstSide"],
  ["disagreement", "silent", "against", "otherSide"],
  ["disagreement", "for", "unknown", "unknown"],
])("in an %s, a seat that went from %s to %s is marked %s", (section, first, last, mark) => {
  expect(markOf(stood(first, last), section)).toBe(mark);
});

test("no seat is said to be against a disagreement", () => {
  expect(describeStanding(stood("silent", "against"), "disagreement")).toBe(
    "Alone: did not say. At the end: on the other side.",
  );
});

test("the legend has each mark in use, once", () => {
  const standing = [stood("silent", "silent"), stood("for", "for"), stood("for", "for")];
  expect(marksIn([aClaim([], { standing })])).toEqual(["throughout", "silent"]);
});
