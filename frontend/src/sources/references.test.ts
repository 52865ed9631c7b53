import { expect, test } from "vitest";
import { aSource } from "../testing/builders";
import { referencesTo, resolve } from "./references";

const SOURCES = [aSource("S2", [4, 5, 6, 14]), aSource("S21", [4])];

test.each([
  ["S2.4", ["S2.4"]],
  ["S2.4-6", ["S2.4", "S2.5", "S2.6"]],
  ["S2.5–S2.6", ["S2.5", "S2.6"]],
  ["S2.4,6-14", ["S2.4", "S2.6", "S2.14"]],
  ["S2", ["S2.4", "S2.5", "S2.6", "S2.14"]],
  ["S21", ["S21.4"]],
  ["S2.1", undefined],
  ["S2.6-4", undefined],
  ["S3", undefined],
])("%s names %j", (reference, ids) => {
  expect(resolve(SOURCES, reference)?.passages.map(({ id }) => id)).toEqual(ids);
});

test("passages are joined into one reference for each source", () => {
  const ids = ["S2.14", "S21.4", "S2.5", "S2.4", "S2.5", "S2.6"];
  expect(referencesTo(ids)).toEqual(["S2.4-6,14", "S21.4"]);
});
